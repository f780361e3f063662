// The static site's entry. It does what a server would have done with the address, and then starts the page's own scripts.
import { useTransport } from "../server.js";
import { keepEarlyInput, replayEarlyInput } from "./early.js";
import { holdBuild, keepOffline } from "./offline.js";
import { isTooOld, showBroken } from "./stage.js";
import { expectFile, getPage, send, whenLoaded } from "./transport.js";

const root = document.documentElement;
const linkIn = ({ hash }) => (hash.includes("=") ? hash.slice(1) : "");

/** Puts the app's page for the address in place of the one that is there. */
async function draw(path) {
  await whenLoaded();
  const link = linkIn(location);
  const page = new DOMParser().parseFromString(await getPage(`${path}?${link}`), "text/html");
  if (link !== linkIn(location)) return draw(path);
  // Parsed apart from a window, these hold live elements, which a form would post.
  page.querySelectorAll("noscript").forEach((element) => element.remove());
  document.title = page.title;
  document.body.replaceChildren(...page.body.childNodes);
  root.toggleAttribute("data-drawn", true);
}

/** A reload then opens this entry's link, where it would take an entry with no state for the one that was last typed in. */
const claimEntry = () => history.replaceState(history.state ?? {}, "");

function followAddress() {
  if (performance.getEntriesByType("navigation")[0]?.type !== "reload") claimEntry();
  // An entry that the page did not make is a link put in the address bar, which changes only the fragment.
  addEventListener("popstate", (event) => {
    if (event.state !== null || !linkIn(location)) return;
    event.stopImmediatePropagation();
    root.removeAttribute("data-drawn");
    claimEntry();
    location.reload();
  });
  // A jump to a place on the page takes the fragment, which then goes back to the link.
  addEventListener("hashchange", ({ oldURL }) => {
    if (!linkIn(location) && linkIn(new URL(oldURL))) history.replaceState(history.state, "", oldURL);
  });
}

async function startCalculator() {
  keepEarlyInput();
  followAddress();
  useTransport(send);
  if (!("drawn" in root.dataset)) await draw("./");
  if (document.getElementById("calculator")) {
    if (!window.htmx) await new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
    await import("../main.js");
  }
  replayEarlyInput();
  document.addEventListener("dragenter", ({ dataTransfer }) => dataTransfer.types.includes("Files") && expectFile());
  document.addEventListener("focusin", ({ target }) => target.type === "file" && expectFile());
}

/** A plain form, whose query becomes the fragment. */
async function startForm(path) {
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    location.hash = new URLSearchParams(new FormData(event.target));
  });
  addEventListener("hashchange", async () => {
    const focused = document.activeElement.id;
    await draw(path);
    (document.getElementById(focused) ?? document.querySelector("form button")).focus();
  });
  if (linkIn(location)) await draw(path);
}

if (!isTooOld()) {
  holdBuild();
  whenLoaded().then(keepOffline);
  (document.getElementById("calculator") ? startCalculator() : startForm("cell-share")).catch(showBroken);
}
