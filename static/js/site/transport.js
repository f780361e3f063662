// Hands the page's requests to Python. Files and long texts go to a worker of their own, so that typing never waits for them.
import { firstParts, siteFolder } from "./parts.js";
import { Python } from "./python.js";
import { dimUntil, showDownloaded, showFailed, showStage } from "./stage.js";

const LONG_TEXT = 64 * 1024;
const typing = new Python();
const reading = new Python({ endsWhenCalledOff: true, keptMemory: 256 * 2 ** 20 });
let loaded = null;
let isLoaded = false;

async function load() {
  for (;;) {
    try {
      showStage("loading");
      const parts = await firstParts(showDownloaded);
      await typing.start(parts);
      showStage("ready");
      isLoaded = true;
      return parts;
    } catch (error) {
      if (error.kind !== "too-old") await showFailed();
      else await new Promise(() => showStage("too-old"));
    }
  }
}

/** Resolves to the parts once Python runs. It never rejects, so whatever waits for it is kept through any number of tries. */
export const whenLoaded = () => (loaded ??= load());

/** A file is about to be chosen, and its worker can start meanwhile. */
export const expectFile = () => whenLoaded().then((parts) => reading.start(parts).catch(() => {}));

const isHeavy = (body) => body instanceof FormData && [...body.values()].some((value) => value instanceof Blob || value.length > LONG_TEXT);

async function encoded(body) {
  // A key's request then leaves at once, and does not wait for the browser to draw the key first.
  if (body instanceof URLSearchParams) return { type: "application/x-www-form-urlencoded", body: new TextEncoder().encode(body).buffer };
  const message = new Response(body);
  return { type: message.headers.get("Content-Type") ?? "", body: await message.arrayBuffer() };
}

async function ask(method, url, body, { signal, onProgress }) {
  const { pathname, search } = new URL(url, siteFolder);
  const request = { method, path: pathname.slice(siteFolder.pathname.length - 1), query: search.slice(1), ...(await encoded(body)) };
  const parts = await whenLoaded();
  const tell = (progress) => signal?.aborted || onProgress?.(progress);
  tell({ text: "Reading…" });
  const tellShare = (share) => tell({ text: `Reading: ${Math.floor(100 * share)}%`, share });
  return (isHeavy(body) ? reading : typing).ask(parts, request, { signal, onProgress: tellShare });
}

const decoded = ({ bytes }) => new TextDecoder().decode(bytes);

/** The whole page at one of the app's addresses. */
export const getPage = (url) => ask("GET", url, undefined, {}).then(decoded);

/** What `post` needs of a transport. There is no timeout, since no reply can be lost on its way. */
export function send(url, body, { type, signal, onProgress }) {
  onProgress?.({ text: isLoaded ? "Reading…" : "Waiting for the calculator to load…" });
  return new Promise((resolve, reject) => {
    signal?.addEventListener("abort", () => resolve(null));
    const read = (reply) => (type === "blob" ? new Blob([reply.bytes], { type: reply.type }) : decoded(reply));
    const asked = ask("POST", url, body, { signal, onProgress });
    (isLoaded ? asked : dimUntil(asked)).then((reply) => resolve(reply && { status: reply.status, response: read(reply) }), reject);
  });
}
