// What the visitor is told while the site starts: "loading", "failed", "too-old" or "ready".

const { dataset } = document.documentElement;
const byId = (id) => document.getElementById(id);

export const isTooOld = () => dataset.stage === "too-old";

export function showStage(stage) {
  if (!("broken" in dataset)) dataset.stage = stage;
}

/** One of the page's own scripts is missing, which only a reload can mend. */
export const showBroken = () => Object.assign(dataset, { broken: "", stage: "failed" });

export function showDownloaded(share) {
  const bar = byId("starting").querySelector("progress");
  if (share < 1) bar.value = share;
  else bar.removeAttribute("value");
  const text = share < 1 ? "Loading the calculator…" : "Starting the calculator…";
  if (byId("starting-text").textContent !== text) byId("starting-text").textContent = text;
}

/** Dims the figures, which are not those of what has been typed since. */
export const showWaiting = (waiting) => document.documentElement.toggleAttribute("data-waiting", waiting);

/** Resolves once the visitor asks for another try, or the connection is back. */
export function showFailed() {
  showStage("failed");
  return new Promise((resolve) => {
    byId("start-again").onclick = window.ononline = resolve;
  });
}
