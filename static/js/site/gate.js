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
  // The page is in use before its scripts arrive. What is pressed and typed waits here, in order, for `early.js`.
  root.early = [];
  var beforeScripts = function (type, selector, handle) {
    addEventListener(type, function (event) {
      var element = root.early && event.target.closest && event.target.closest(selector);
      if (element) handle(element, event);
    }, true);
  };
  beforeScripts("click", 'button[name="action"], a[data-preset]', function (element, event) {
    event.preventDefault();
    root.early.push({ pressed: element });
  });
  beforeScripts("input", "input, select", function (element) { root.early.push({ typedIn: element }); });
  // As in the running grid, typing replaces a count.
  beforeScripts("focusin", "#grid input", function (element) { element.select(); });
  beforeScripts("mousedown", "#grid input", function (element, event) {
    if (document.activeElement === element) return;
    event.preventDefault();
    element.focus();
  });

  addEventListener("click", function (event) {
    if (event.target.id === "start-again" && root.hasAttribute("data-broken")) location.reload();
  });
})();
