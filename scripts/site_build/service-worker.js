// Keeps one whole build of the confusion matrix calculator for use offline.
// Every file but the pages is named for its content, so a page can only ever meet the files of its own build.

const { id, pages, files } = SITE_BUILD;
const { scope } = registration;
const CACHE = `${scope} ${id}`;
const PATIENCE_MS = 3000;

/** All of it or none, so that a build that is still being copied to the host does not replace a whole one. */
async function keepBuild() {
  const fetched = [
    ...Object.entries(files).map(async ([path, integrity]) => [path, await fetchFile(path, integrity)]),
    ...pages.map(async (path) => {
      const text = await (await fetch(path === "index.html" ? "./" : path, { cache: "no-cache" })).text();
      if (!text.includes(id)) throw new Error(`${path} belongs to another build.`);
      return [path, new Response(text, { headers: { "Content-Type": "text/html; charset=utf-8" } })];
    }),
  ];
  const replies = await Promise.all(fetched);
  const cache = await caches.open(CACHE);
  await Promise.all(replies.map(([path, reply]) => cache.put(path, reply)));
  await skipWaiting();
}

const fetchFile = async (path, integrity) => (await caches.match(path)) ?? fetch(path, { integrity });

/** A tab that is still open on an older build holds a lock of that name. A newer build may be on its way in. */
async function dropOlderBuilds() {
  const { held } = await navigator.locks.query();
  const names = await caches.keys();
  const older = names.slice(0, Math.max(names.indexOf(CACHE), 0)).filter((name) => name.startsWith(`${scope} `));
  await Promise.all(older.filter((name) => !held.some((lock) => lock.name === name)).map((name) => caches.delete(name)));
}

/** The host's page if it answers, so that a new build shows at once. It is asked without the query, which may hold a matrix. */
async function page(url, name) {
  const kept = await caches.match(name, { cacheName: CACHE });
  const asked = fetch(url.pathname, { cache: "no-cache", redirect: "manual" }).catch(() => null);
  const fresh = await Promise.race([asked, new Promise((resolve) => kept && setTimeout(resolve, PATIENCE_MS))]);
  return fresh?.ok || fresh?.type === "opaqueredirect" ? fresh : (kept ?? fresh ?? Response.error());
}

addEventListener("install", (event) => event.waitUntil(keepBuild()));
addEventListener("activate", (event) => event.waitUntil(clients.claim().then(dropOlderBuilds)));
addEventListener("message", (event) => event.waitUntil(clients.claim()));

addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || !request.url.startsWith(scope)) return;
  const url = new URL(request.url);
  const path = url.pathname.slice(new URL(scope).pathname.length) || "index.html";
  const name = pages.find((name) => name === path || name === `${path}.html`);
  if (name) {
    event.respondWith(page(url, name));
    event.waitUntil(dropOlderBuilds());
  } else event.respondWith(caches.match(request).then((kept) => kept ?? fetch(request)));
});
