// Whatever opens over the page closes with Escape, and a menu also with a click elsewhere.
import { byId, field, form, on } from "./dom.js";
import { refresh } from "./live.js";

const openMenus = () => document.querySelectorAll(".menu[open]");

function closeMenu(menu) {
  if (menu.contains(document.activeElement)) menu.firstElementChild.focus();
  menu.open = false;
}

function closeWorking() {
  const figure = form.querySelector(`.figure[value="${CSS.escape(field("explain").value)}"]`);
  if (byId("working").contains(document.activeElement)) figure?.focus({ preventScroll: true });
  field("explain").value = "";
  refresh();
}

export function startMenus() {
  document.addEventListener("click", ({ target }) => {
    for (const menu of openMenus()) {
      if (!menu.contains(target) || target.closest("a, button")) closeMenu(menu);
    }
  });
  on("focusin", "body", (_, { target }) => openMenus().forEach((menu) => (menu.open = menu.contains(target))));
  document.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    if (openMenus().length) openMenus().forEach(closeMenu);
    else if (byId("working")) closeWorking();
  });
  on("click", "#working button", (_, event) => {
    event.preventDefault();
    closeWorking();
  });
  // On a narrow screen the working lies along the bottom, and the figure's margin keeps it clear of that.
  on("click", "button.figure", (figure) => figure.scrollIntoView({ block: "nearest" }));
}
