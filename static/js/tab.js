// Keeps the form, as typed, in the tab. The address holds only what is valid and in sight, so a reload or Back needs more.
// Each entry of the tab's history names a draft in session storage, which ends with the tab.
import { debounced, snapshot } from "./dom.js";
import { currentReading, showReading } from "./reading.js";
import { piles, showUndo } from "./undo.js";

const PREFIX = "draft ";
// What the page had when it was left: the name of its draft, how that was read, and its last steps.
const LEFT = "left";
const [STEPS_KEPT, LONGEST_PASTE_KEPT] = [10, 100_000];
const newName = () => `${PREFIX}${Date.now()} ${Math.random()}`;
const entry = () => `${history.length} ${location.href}`;
// The draft that the form holds. It is null while the form shows a link for which the tab has a fuller draft.
let held = null;
// What each draft was read from.
const readings = new Map();

export const readingOf = (name) => readings.get(name) ?? null;
export const wantedDraft = () => history.state?.draft;
export const holdsWantedDraft = () => held === wantedDraft();
export const hold = (name) => (held = name);

/** A browser may be set to refuse storage, and then throws at the mere mention of it. */
function storage() {
  try {
    return sessionStorage;
  } catch {
    return null;
  }
}

export const storedDraft = (name) => storage()?.getItem(name) ?? null;
export const dropDraft = (name) => storage()?.removeItem(name);

/** Says whether the text is now safe in the tab. Where there is no room, the oldest drafts make some. */
function keep(key, text) {
  const store = storage();
  const others = Object.keys(store ?? {}).filter((name) => name.startsWith(PREFIX) && name !== held).sort();
  while (store) {
    try {
      store.setItem(key, text);
      return true;
    } catch {
      store.removeItem(others[0] ?? key);
      if (!others.shift()) break;
    }
  }
  return false;
}

export function keepDraft() {
  readings.set(held, currentReading());
  return held !== null && keep(held, String(snapshot()));
}
export const keepDraftSoon = debounced(500, keepDraft);

/** A file cannot be stored. */
function storable(key, value) {
  if (key === "source") return value?.size <= LONGEST_PASTE_KEPT && !value.files ? { text: value.text, size: value.size } : null;
  return value instanceof URLSearchParams ? String(value) : value;
}

function leave() {
  if (!keepDraft()) return;
  const left = { name: held, entry: entry(), reading: currentReading() };
  const steps = { undo: piles.undo.slice(-STEPS_KEPT), redo: piles.redo.slice(-STEPS_KEPT) };
  keep(LEFT, JSON.stringify({ ...left, steps }, storable)) || keep(LEFT, JSON.stringify(left, storable));
}

/** Leaves the form as it is behind, for Back. */
export function beginEntry() {
  keepDraft();
  held = newName();
  history.pushState({ draft: held }, "");
}

/** A link to a place on the page makes an entry too, which goes on with the same draft. */
export function nameEntry() {
  if (!wantedDraft()) history.replaceState({ draft: (held ??= newName()) }, "");
}

export function startTab() {
  const left = JSON.parse(storedDraft(LEFT), (key, value) => (["before", "after"].includes(key) ? new URLSearchParams(value) : value));
  // An entry loses its name where a reload fails, or where its address changes during one.
  const reloaded = left?.entry === entry() || performance.getEntriesByType("navigation")[0]?.type === "reload";
  const returned = left?.returningTo === location.href && !wantedDraft();
  if (returned || (left && reloaded && !history.state)) history.replaceState({ draft: left.name }, "");
  nameEntry();
  if (left?.name === wantedDraft()) {
    readings.set(left.name, left.reading);
    Object.assign(piles, left.steps);
    showUndo();
  }
  const stored = storedDraft(wantedDraft());
  if (stored === null || stored === String(snapshot())) showReading(readingOf(hold(wantedDraft())));
  addEventListener("pagehide", leave);
  document.addEventListener("visibilitychange", leave);
}
