// The files that make up Python and the app. Each is packed by the build, so that it travels small from any host.

/** `first` are needed for any result. `later` are packages that a worker fetches when they are first imported. */
export const build = JSON.parse(document.querySelector('meta[name="site-build"]').content);
export const siteFolder = new URL(".", location.href);

// A connection that has gone quiet for this long is given up, so that the visitor can try again.
const QUIET_MS = 30000;
const held = {};

async function download({ path }, onBytes) {
  const quiet = new AbortController();
  let timer;
  const keepWaiting = () => {
    clearTimeout(timer);
    timer = setTimeout(() => quiet.abort(), QUIET_MS);
  };
  const counter = new TransformStream({
    transform(chunk, next) {
      keepWaiting();
      onBytes(chunk.length);
      next.enqueue(chunk);
    },
  });
  try {
    keepWaiting();
    const reply = await fetch(new URL(path, siteFolder), { signal: quiet.signal });
    if (!reply.ok) throw new Error(`${path} gave status ${reply.status}.`);
    return await new Response(reply.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))).blob();
  } finally {
    clearTimeout(timer);
  }
}

/** Resolves to each of the first parts by name. After a failure, another call fetches only what is missing. */
export async function firstParts(onShare) {
  const parts = Object.entries(build.first);
  const total = parts.reduce((sum, [, { bytes }]) => sum + bytes, 0);
  let done = parts.reduce((sum, [name, { bytes }]) => sum + (held[name] ? bytes : 0), 0);
  const count = (bytes) => onShare((done += bytes) / total);
  const outcomes = await Promise.allSettled(parts.map(async ([name, part]) => (held[name] ??= await download(part, count))));
  const failure = outcomes.find(({ status }) => status === "rejected");
  if (failure) throw failure.reason;
  return held;
}
