// One Python in one worker, which takes requests in turn. It can be ended at any time, and starts afresh when next needed.
import { build, siteFolder } from "./parts.js";

const GIGABYTE = 2 ** 30;
// Python is refused memory well before the browser would close the tab for it.
const MOST_MEMORY = Math.min(2, (navigator.deviceMemory ?? 8) / 4) * GIGABYTE;
// Starting afresh takes seconds, so a request that is called off gets a moment to finish.
const GRACE_MS = 700;

const FAILURES = {
  download: "A part of the calculator could not be downloaded. Check your connection, and try again.",
  memory: "The browser ran out of memory for that. What you typed is kept. The installed calculator reads larger files.",
  crash: "The calculator stopped, perhaps for lack of memory. What you typed is kept. The installed calculator reads larger files.",
  "too-old": "This browser cannot run the calculator.",
};
const failure = (kind) => Object.assign(new Error(FAILURES[kind]), { kind });

export class Python {
  #worker = null;
  #started = null;
  #queue = Promise.resolve();
  // Takes the worker's next message.
  #listener = null;

  /** `keptMemory` is the most that an idle worker may hold, since only ending it gives memory back. */
  constructor({ endsWhenCalledOff = false, keptMemory = Infinity } = {}) {
    Object.assign(this, { endsWhenCalledOff, keptMemory });
  }

  start(parts) {
    if (this.#started) return this.#started;
    const worker = (this.#worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    worker.onmessage = ({ data }) => worker === this.#worker && this.#listener?.(data);
    // An error without a message is a script that did not arrive.
    worker.onerror = (event) => worker === this.#worker && this.#end(event.message ? "crash" : "download");
    const later = Object.entries(build.later).map(([name, { path }]) => [name, new URL(path, siteFolder).href]);
    return (this.#started = this.#exchange({ parts, later: Object.fromEntries(later), mostMemory: MOST_MEMORY }));
  }

  /** Resolves to the reply's `status`, `type` and `bytes`, or to null as soon as `signal` calls it off. */
  ask(parts, request, { signal, onProgress } = {}) {
    const turn = this.#queue.then(() => this.#run(parts, request, signal, onProgress));
    this.#queue = turn.catch(() => {});
    return turn;
  }

  async #run(parts, request, signal, onProgress) {
    if (signal?.aborted) return null;
    await this.start(parts);
    if (signal?.aborted) return null;
    let timer;
    const callOff = () => (timer = setTimeout(() => this.#end("crash"), GRACE_MS));
    if (this.endsWhenCalledOff) signal?.addEventListener("abort", callOff);
    try {
      const reply = await this.#exchange({ request }, onProgress);
      if (reply.memory > this.keptMemory) this.#end();
      return reply;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", callOff);
    }
  }

  #exchange(message, onProgress) {
    return new Promise((resolve, reject) => {
      this.#listener = (data) => {
        if ("share" in data) return onProgress?.(data.share);
        this.#listener = null;
        if (!data.failed) return resolve(data);
        this.#end();
        reject(failure(data.failed));
      };
      this.#worker.postMessage(message, message.request ? [message.request.body] : []);
    });
  }

  /** A request under way fails for the reason given. */
  #end(reason) {
    this.#worker?.terminate();
    this.#worker = this.#started = null;
    this.#listener?.({ failed: reason });
  }
}
