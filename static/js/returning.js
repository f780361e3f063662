// After a reload, Back or Forward: brings back the draft that belongs to this entry of the tab's history.
import { exchange, inTurn } from "./actions.js";
import { byId, form } from "./dom.js";
import { RETRY_MS, setAddress, showFailure } from "./live.js";
import { state } from "./paint.js";
import { showReading } from "./reading.js";
import { UNREACHABLE } from "./server.js";
import { dropDraft, hold, holdsWantedDraft, keepDraft, nameEntry, readingOf, storedDraft, wantedDraft } from "./tab.js";

/** `moved` is false after a reload, when the page already shows this draft's last valid results. */
async function restore(moved) {
  if (holdsWantedDraft()) return setAddress();
  const name = wantedDraft();
  const stored = storedDraft(name);
  if (stored === null) return location.reload();
  const body = new URLSearchParams(stored);
  body.set("action", "restore");
  const leave = () => {
    keepDraft();
    hold(name);
    showReading(readingOf(name));
  };
  byId("results").classList.add("stale");
  try {
    const step = await exchange(form.dataset.update, body, { undoable: moved, beforeRedraw: leave });
    if (step && moved && state.stale) form.querySelectorAll(".computed").forEach((figures) => figures.replaceChildren());
  } catch (error) {
    if (error.message === UNREACHABLE) {
      showFailure(UNREACHABLE);
      setTimeout(() => inTurn(() => restore(moved)), RETRY_MS);
    } else {
      dropDraft(name);
      location.reload();
    }
  }
}

export function startReturning() {
  inTurn(() => restore(false));
  addEventListener("popstate", () => {
    nameEntry();
    inTurn(() => restore(true));
  });
}
