// On a side page, points "Back to the calculator" at the matrix that this tab left, which `tab.js` has noted.
document.addEventListener("click", ({ target }) => {
  const left = target.id === "way-back" && JSON.parse(sessionStorage.getItem("left"));
  if (!left) return;
  target.href = left.entry.split(" ")[1];
  sessionStorage.setItem("left", JSON.stringify({ ...left, returningTo: target.href }));
});
