// Opens a link of the static site, whose content is in the fragment. This runs before the page can paint another matrix.
{
  const follow = (event) => {
    if (!location.hash.includes("=")) return;
    event?.stopImmediatePropagation();
    document.documentElement.hidden = true;
    location.replace(`?${location.hash.slice(1)}`);
  };
  follow();
  addEventListener("popstate", follow);
}
