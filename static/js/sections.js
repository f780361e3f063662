// The sections under the results: which are open, and the prevalence slider.
import { byId, form, on, recordOpenSections } from "./dom.js";
import { refresh } from "./live.js";
import { state } from "./paint.js";

function onToggle({ target }) {
  // A closed section is not kept up to date, so its figures must not be there when it opens again.
  if (!target.open) target.querySelectorAll(".computed").forEach((figures) => figures.replaceChildren());
  if (target.isConnected && recordOpenSections()) refresh();
}

function slide(slider) {
  const percent = +slider.dataset.stops.split(" ")[slider.value];
  const sizes = [percent, +(100 - percent).toFixed(5)];
  const positive = state.positive;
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
  // One may have been opened or closed before the scripts ran.
  if (recordOpenSections()) refresh();
}
