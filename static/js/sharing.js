// Downloads and copy buttons. Each posts the form, so it gets what is typed now, however large.
import { addressToShare, sharesLocally } from "./address.js";
import { byId, debounced, on, snapshot } from "./dom.js";
import { state } from "./paint.js";
import { post } from "./server.js";

const urls = byId("sharing").dataset;
const PNG_SCALE = 3;
const clearToast = debounced(4000, () => (byId("toast").textContent = ""));

function toast(message) {
  byId("toast").textContent = message;
  clearToast();
}

async function asPng(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  URL.revokeObjectURL(image.src);
  const canvas = new OffscreenCanvas(image.width * PNG_SCALE, image.height * PNG_SCALE);
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

async function download(format) {
  const file = await post(urls.export.replace("FORMAT", format === "png" ? "svg" : format), snapshot(), { type: "blob" });
  save(format === "png" ? await asPng(file) : file, `${state.fileStem}.${format}`);
}

async function copy(part) {
  const text = post(urls.copyFrom.replace("PART", part), snapshot()).then((reply) => (part === "link" ? addressToShare(reply) : reply));
  try {
    // Safari allows a write only within the click, so it is handed the text as a promise.
    const blob = text.then((ready) => new Blob([ready], { type: "text/plain" }));
    blob.catch(() => {});
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    toast(part === "link" ? "Link copied" : "Copied");
  } catch {
    byId("copy-text").value = await text;
    byId("copy-by-hand").showModal();
    byId("copy-text").select();
  }
  if (part === "link") byId("local-link").hidden = !sharesLocally();
}

export function startSharing() {
  on("click", "[data-format], [data-copy]", (button, event) => {
    event.preventDefault();
    byId("local-link").hidden = true;
    const { format, copy: part } = button.dataset;
    (format ? download(format) : copy(part)).catch((error) => toast(`Not ${format ? "exported" : "copied"}. ${error.message}`));
  });
  byId("close-local-link").addEventListener("click", () => {
    byId("local-link").hidden = true;
    byId("copy-link").focus();
  });
}
