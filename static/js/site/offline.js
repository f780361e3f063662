// Has the service worker keep this build, so that the site opens without a connection.
import { build, siteFolder } from "./parts.js";

/** Browsers offer both of these only to a secure address, and may be set to refuse them. The site runs without. */
export function holdBuild() {
  // The service worker drops an older build once no tab holds its lock.
  navigator.locks?.request(`${siteFolder} ${build.id}`, { mode: "shared" }, () => new Promise(() => {})).catch(() => {});
}

export function keepOffline() {
  navigator.serviceWorker
    ?.register(new URL("service-worker.js", siteFolder))
    .then((registration) => registration.update())
    .catch(() => {});
  // A tab that was loading while the worker took over, or was reloaded past it, is not its client yet.
  navigator.serviceWorker?.ready.then(({ active }) => navigator.serviceWorker.controller ?? active.postMessage("claim"));
}
