// The sections under the results: which are open, and the prevalence slider.
import { byId, form, on, recordOpenSections } from "./dom.js";
import { refresh } from "./live.js";

function onToggle({ target }) {
  // A closed section is not kept up to date, so its figures must not be there when it opens again.
  if (!target.open) target.querySelectorAll(".computed").forEach((figures) => figures.replaceChildren());
  if (recordOpenSections()) refresh();
}

/** The slider runs over powers of ten of the odds, and writes round percentages into the size boxes. */
function slide(slider) {
  const odds = 10 ** slider.value;
  const smaller = +((100 * Math.min(odds, 1)) / (1 + odds)).toPrecision(2);
  const sizes = [smaller, +(100 - smaller).toFixed(5)];
  if (odds > 1) sizes.reverse();
  const positive = +byId("positive").value;
  byId(`population-sizes-${positive}`).value = sizes[0];
  byId(`population-sizes-${1 - positive}`).value = sizes[1];
}

export function startSections() {
  form.addEventListener("toggle", onToggle, true);
  // Before the form's own handler, which posts the boxes that this fills.
  form.addEventListener("input", ({ target }) => target.id === "prevalence" && slide(target), true);
  on("click", 'a[href^="#"]', (link) => {
    const section = byId(link.hash.slice(1))?.closest("details");
    if (section) section.open = true;
  });
}
