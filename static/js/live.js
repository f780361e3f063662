// Keeps the results and the address bar in step with what is typed.
import { UNREACHABLE, afterPaint, byId, debounced, errorMessage, form, gridSize } from "./dom.js";
import { paint, state } from "./paint.js";
import { patchPartials } from "./partials.js";

const RETRY_MS = 1500;
// Posting thousands of boxes on every key would hold up the next key.
const LARGE_GRID = 12;
let retry;

// Past four classes a frame is too short for everything, so what is not on the screen follows it.
const hurried = () => gridSize() > 4;
const post = () => htmx.trigger(form, "refresh");
const postSoon = debounced(250, post);

export function refresh() {
  // A reply on its way is for older text, and must not be taken for the newer text's.
  htmx.trigger(form, "htmx:abort");
  if (gridSize() > LARGE_GRID) postSoon();
  else post();
}

const currentLink = () => new URL(`?${state.link}`, location.href).href;

// Browsers ignore a page that keeps changing its address, so a long burst of keys waits for a pause.
const CHANGES_PER_BURST = 40;
const BURST_MS = 30000;
let changes = [];

function setAddress() {
  if (!state.link || location.search === `?${state.link}`) return;
  changes.push(performance.now());
  history.replaceState(null, "", currentLink());
}
const setAddressSoon = debounced(300, setAddress);

function updateAddress() {
  changes = changes.filter((time) => performance.now() - time < BURST_MS);
  if (changes.length < CHANGES_PER_BURST) setAddress();
  else setAddressSoon();
}

const announce = debounced(900, () => (byId("announcer").textContent = state.announce));

export function showReply() {
  clearTimeout(retry);
  byId("banner").hidden = true;
  paint();
  if (hurried()) afterPaint(updateAddress);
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
  if (unreachable) retry = setTimeout(post, RETRY_MS);
}

export function startLive() {
  form.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
    // The address holds the whole matrix, which has no business in a header.
    delete ctx.request.headers["HX-Current-URL"];
  });
  form.addEventListener("htmx:after:request", (event) => {
    const { ctx } = event.detail;
    if (ctx.response.status !== 200) return;
    ctx.text = patchPartials(ctx.text, hurried());
    if (ctx.text) return;
    event.preventDefault();
    showReply();
  });
  form.addEventListener("htmx:after:swap", ({ detail: { ctx } }) => {
    if (ctx.response?.status === 200) showReply();
  });
  form.addEventListener("htmx:response:error", ({ detail: { ctx } }) => {
    showFailure(errorMessage(ctx.text, ctx.response.status));
  });
  form.addEventListener("htmx:error", () => showFailure(UNREACHABLE));
  // Back from a glossary link returns to an older address, though not to an older matrix.
  addEventListener("popstate", setAddress);
  paint();
  if (state.link && !state.tooLong) history.replaceState(null, "", currentLink() + location.hash);
}
