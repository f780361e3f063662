// Keeps the form, as typed, in the tab. The address holds only what is valid and in sight, so a reload or Back needs more.
// Each entry of the tab's history names a draft in session storage, which ends with the tab.
import { debounced, snapshot } from "./dom.js";
import { currentReading } from "./reading.js";

const PREFIX = "draft ";
const newName = () => `${PREFIX}${Date.now()} ${Math.random()}`;
// The draft that the form holds. It is null while the form shows a link for which the tab has a fuller draft.
let held = null;
// What each draft was read from. A file cannot be stored, so these end with the page.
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

/** Says whether the form is now safe in the tab. Where there is no room, the oldest drafts make some. */
export function keepDraft() {
  const store = storage();
  readings.set(held, currentReading());
  if (!store || !held) return false;
  const text = String(snapshot());
  const others = Object.keys(store).filter((name) => name.startsWith(PREFIX) && name !== held).sort();
  for (;;) {
    try {
      store.setItem(held, text);
      return true;
    } catch {
      store.removeItem(others[0] ?? held);
      if (!others.shift()) return false;
    }
  }
}
export const keepDraftSoon = debounced(500, keepDraft);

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
  nameEntry();
  const stored = storedDraft(wantedDraft());
  if (stored === null || stored === String(snapshot())) held = wantedDraft();
  addEventListener("pagehide", keepDraft);
  document.addEventListener("visibilitychange", keepDraft);
}
