// Keeps the results and the address bar in step with what is typed.
import { addressOf, linkInAddress } from "./address.js";
import { byId, debounced, form, gridSize, markedLink, snapshot } from "./dom.js";
import { paint, state } from "./paint.js";
import { UNREACHABLE, post, showPartials } from "./server.js";
import { holdsWantedDraft, keepDraftSoon } from "./tab.js";

export const RETRY_MS = 1500;
// Posting thousands of boxes on every key would hold up the next key.
const LARGE_GRID = 12;
let retry;
let pending = new AbortController();

/** A reply on its way is for older text, and must not be taken for the newer text's. */
export const callOffRefresh = () => pending.abort();

/** A `hurried` reply may leave the link for later. */
async function update(hurried = false) {
  callOffRefresh();
  pending = new AbortController();
  const body = snapshot();
  if (hurried && !state.tooLong) body.set("hurried", "true");
  const text = await post(form.dataset.update, body, { signal: pending.signal, timeout: 20000 }).catch((error) =>
    showFailure(error.message),
  );
  if (text == null) return;
  await showPartials(text);
  paint();
  afterPaint();
  if (state.linkWaits) updateSoon();
}
const updateSoon = debounced(250, update);

export function refresh() {
  keepDraftSoon();
  callOffRefresh();
  if (gridSize() > LARGE_GRID) updateSoon();
  else {
    updateSoon.cancel();
    update(true);
  }
}

const currentLink = () => (state.tooLong ? state.link : markedLink(state.link));

// Browsers ignore a page that keeps changing its address, so a long burst of keys waits for a pause.
const CHANGES_PER_BURST = 40;
const BURST_MS = 30000;
let changes = [];

export function setAddress(hash = "") {
  if (!state.link || !holdsWantedDraft() || linkInAddress() === currentLink()) return;
  changes.push(performance.now());
  history.replaceState(history.state, "", addressOf(currentLink(), hash));
}
const setAddressSoon = debounced(300, setAddress);

function updateAddress() {
  changes = changes.filter((time) => performance.now() - time < BURST_MS);
  if (changes.length < CHANGES_PER_BURST) setAddress();
  else setAddressSoon();
}

const announce = debounced(900, () => (byId("announcer").textContent = state.announce));

export function afterPaint() {
  clearTimeout(retry);
  byId("banner").hidden = true;
  form.dispatchEvent(new Event("replied"));
  keepDraftSoon();
  // Past four classes a frame is too short for everything, so the address follows it.
  if (gridSize() > 4 && !document.hidden) requestAnimationFrame(() => setTimeout(updateAddress));
  else updateAddress();
  announce();
}

export function showFailure(message) {
  const unreachable = message === UNREACHABLE;
  const text = unreachable
    ? `${message} What you type is kept. The results are out of date and will catch up when it is back.`
    : `${message} The results are out of date.`;
  if (byId("banner").hidden || byId("banner").textContent !== text) byId("banner").textContent = text;
  byId("banner").hidden = false;
  byId("results").classList.add("stale");
  clearTimeout(retry);
  if (unreachable) retry = setTimeout(update, RETRY_MS);
}

export function startLive() {
  paint();
  setAddress(location.hash);
}
