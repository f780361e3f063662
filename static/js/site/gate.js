// Runs before the first paint, in syntax that any browser reads, and decides what may be shown.
(function () {
  var root = document.documentElement;
  var isLink = function (part) { return part.indexOf("=") > 0; };

  // A server's link has its content in the query. Beside a link in the fragment, a query is something that a mail program added.
  if (location.search) {
    var kept = isLink(location.hash) || !isLink(location.search) ? location.hash : "#" + location.search.slice(1);
    history.replaceState(history.state, "", location.pathname + kept);
  }
  var link = isLink(location.hash) ? location.hash.slice(1) : "";
  var able = window.WebAssembly && window.Worker && window.DecompressionStream && CSS.supports("color", "light-dark(red, red)");
  root.setAttribute("data-stage", able ? "loading" : "too-old");
  if (able && (!link || link === document.currentScript.getAttribute("data-drawn"))) root.setAttribute("data-drawn", "");

  // Until the page's own scripts are there, nothing would follow what is typed, and only a reload can try again.
  addEventListener("error", function (event) {
    if (!able || !(event.target instanceof HTMLScriptElement)) return;
    root.removeAttribute("data-drawn");
    root.setAttribute("data-broken", "");
    root.setAttribute("data-stage", "failed");
  }, true);
  addEventListener("click", function (event) {
    if (event.target.id === "start-again" && root.hasAttribute("data-broken")) location.reload();
  });
})();
