// What the visitor is told while the site starts: "loading", "failed", "too-old" or "ready".

const { dataset } = document.documentElement;
const byId = (id) => document.getElementById(id);

export const isTooOld = () => dataset.stage === "too-old";

export function showStage(stage) {
  if (!("broken" in dataset)) dataset.stage = stage;
}

/** One of the page's own scripts is missing, which only a reload can mend. */
export function showBroken() {
  delete dataset.drawn;
  Object.assign(dataset, { broken: "", stage: "failed" });
}

export function showDownloaded(share) {
  const bar = byId("starting").querySelector("progress");
  if (share < 1) bar.value = share;
  else bar.removeAttribute("value");
  const text = share < 1 ? "Loading the calculator…" : "Starting the calculator…";
  if (byId("starting-text").textContent !== text) byId("starting-text").textContent = text;
}

let waiting = 0;

/** Dims the figures until the reply is there, since they are not those of what has been typed. */
export function dimUntil(reply) {
  const count = (step) => document.documentElement.toggleAttribute("data-waiting", (waiting += step) > 0);
  count(1);
  return reply.finally(() => count(-1));
}

/** Resolves once the visitor asks for another try, or the connection is back. */
export function showFailed() {
  showStage("failed");
  return new Promise((resolve) => {
    byId("start-again").onclick = window.ononline = resolve;
  });
}
