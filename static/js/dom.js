// The few elements and helpers that every module needs.

export const byId = (id) => document.getElementById(id);
export const form = byId("calculator");

export const field = (name) => form.querySelector(`input[type="hidden"][name="${name}"]`);

/**
 * The form as the server is to hear it. A reply may set a choice, or fill the grid for a threshold, and that is no
 * word of the user's: a choice counts once it is touched, and the counts do not while they follow the threshold.
 */
export function snapshot() {
  const body = new URLSearchParams(new FormData(form));
  for (const control of form.querySelectorAll("[data-choice]")) {
    body.delete(control.name);
    if ("touched" in control.dataset) body.set(control.name, control.checked ?? control.value);
    else if (control.value && control.id === "positive") body.set("shown_positive", control.value);
  }
  if (followsThreshold()) for (const name of ["cell", "unanswered"]) body.delete(name);
  if (unchosenThreshold()) body.delete("threshold");
  return body;
}
export const followsThreshold = () => byId("grid")?.hasAttribute("data-following");
export const followThreshold = (following) => byId("grid")?.toggleAttribute("data-following", following);
/** The threshold's box, while it holds what the server put there and so follows the goal. */
export function unchosenThreshold() {
  const input = byId("scores-threshold");
  return input && input.value === input.dataset.unchosen ? input : null;
}

export const markedLink = (query) => form.dataset.link.replace("QUERY", () => query);
export const gridSize = () => byId("grid")?.tBodies[0].rows.length ?? Infinity;
/** The boxes in a row, with any for unanswered cases. */
export const gridWidth = () => gridSize() + Boolean(byId("unanswered-0"));

/** Brings the form's record of open sections in line with the page, and says whether that changed it. */
export function recordOpenSections() {
  const open = [...form.querySelectorAll("[data-section][open]")].map((section) => section.id).sort().join(" ");
  const changed = open !== field("open").value;
  field("open").value = open;
  return changed;
}

/** A grid box's row and column, with -1 for the column of names, or null for anything else. */
export function position(element) {
  const [, kind, row, column] = /^(counts|labels|unanswered)-(\d+)(?:-(\d+))?$/.exec(element?.id ?? "") ?? [];
  return kind ? [+row, kind === "counts" ? +column : kind === "labels" ? -1 : gridSize()] : null;
}

export const box = (row, column) =>
  byId(column === -1 ? `labels-${row}` : column === gridSize() ? `unanswered-${row}` : `counts-${row}-${column}`);

export function on(type, selector, handler) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handler(element, event);
  });
}

export function debounced(milliseconds, action) {
  let timer;
  const cancel = () => clearTimeout(timer);
  const start = () => {
    cancel();
    timer = setTimeout(action, milliseconds);
  };
  return Object.assign(start, { cancel });
}
