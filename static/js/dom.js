// The few elements and helpers that every module needs.

export const byId = (id) => document.getElementById(id);
export const form = byId("calculator");

export const field = (name) => form.querySelector(`input[type="hidden"][name="${name}"]`);
export const snapshot = () => new URLSearchParams(new FormData(form));
export const markedLink = (query) => form.dataset.link.replace("QUERY", () => query);
export const gridSize = () => byId("grid").tBodies[0].rows.length;

/** Brings the form's record of open sections in line with the page, and says whether that changed it. */
export function recordOpenSections() {
  const open = [...form.querySelectorAll("[data-section][open]")].map((section) => section.id).sort().join(" ");
  const changed = open !== field("open").value;
  field("open").value = open;
  return changed;
}

/** A grid box's row and column, with -1 for the column of names, or null for anything else. */
export function position(element) {
  const match = /^(?:counts-(\d+)-(\d+)|labels-(\d+))$/.exec(element?.id ?? "");
  return match && (match[3] ? [+match[3], -1] : [+match[1], +match[2]]);
}

export const box = (row, column) => byId(column === -1 ? `labels-${row}` : `counts-${row}-${column}`);

export function on(type, selector, handler) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handler(element, event);
  });
}

export function debounced(milliseconds, action) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}
