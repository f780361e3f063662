// Paste, drop and the Import panel. The server does all the reading.
import { exchange, inTurn } from "./actions.js";
import { byId, on, position, snapshot } from "./dom.js";
import { showFailure } from "./live.js";
import { forgetReading, noteReading, readingLine } from "./reading.js";
import { UNREACHABLE } from "./server.js";
import { formBefore } from "./undo.js";

const panel = byId("import");
const importForm = byId("import-form");
// Digits with thousands separators, or one other number: what a box can take as it is.
const ONE_VALUE = /^(?:[-+]?\d{1,3}([,.\s'’])\d{3}(?:\1\d{3})*|[-+−]?[\d.]+(?:e[-+]?\d+)?%?|\d{1,2}(?:,\d\d)+,\d{3})$/i;
// The last text or file, with where it was pasted and, once it has been read, the step that took it in.
let source = null;
let reading = new AbortController();

export const currentSource = () => source;

function showPanel(open) {
  panel.open = open;
  byId("import-button").ariaExpanded = open;
  if (open) panel.scrollIntoView({ block: "nearest" });
}

function refuse(message) {
  const paragraph = Object.assign(document.createElement("p"), { className: "problems", textContent: message });
  byId("import-message").replaceChildren(paragraph);
  showPanel(true);
}

function showProgress({ text, share }) {
  const bar = byId("progress").firstElementChild;
  byId("progress").hidden = false;
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
  byId("progress-text").textContent = text;
}

/** Calls off the read that is under way, if any, and gives the signal for the next. */
function callOffReading() {
  reading.abort();
  reading = new AbortController();
  byId("progress").hidden = true;
  return reading.signal;
}

/** A question or a refusal stays in the panel. A reading takes one line by the grid. */
function showOutcome(open) {
  showPanel(byId("import-message").childElementCount > 0);
  const line = readingLine();
  if (line) Object.assign(line, { open }).scrollIntoView({ block: "nearest" });
  const focusWasLost = !document.activeElement.checkVisibility?.() || document.activeElement === document.body;
  if (focusWasLost) (panel.open ? panel.querySelector(".choices button") : line?.firstElementChild)?.focus({ preventScroll: true });
}

/** A request whose file cannot be read fails just as one to a stopped server does. */
export async function whyUnreadable(file) {
  try {
    await file.slice(0, 1).arrayBuffer();
    return null;
  } catch {
    return `“${file.name}” has changed on disk, or was moved, since it was chosen. Choose it again.`;
  }
}

async function read(options = []) {
  const current = source;
  const wasOpen = Boolean(readingLine()?.open);
  const signal = callOffReading();
  const { file, text, cell } = current;
  const limits = importForm.dataset;
  if (file && file.size > +limits.maxUpload) return refuse(limits.uploadTooLarge);
  if (!file && new Blob([text]).size > +limits.maxPaste) return refuse(limits.pasteTooLarge);

  // Reading again starts from the form as it was before the first read, unless it has been changed since.
  const unchanged = current.step && String(current.step.after) === String(snapshot());
  const before = unchanged ? formBefore(current.step) : snapshot();
  const body = new FormData();
  body.set("state", before);
  for (const [name, value] of options) body.append(name, value);
  if (cell) ["row", "column"].forEach((name, i) => body.set(name, Math.max(cell[i], 0)));
  body.set(file ? "file" : "text", file ?? text);
  try {
    if (file) showPanel(true);
    const how = { signal, wanted: () => !signal.aborted, ...(file && { keepGridTyping: false, onProgress: showProgress, timeout: 0 }) };
    const step = await exchange(importForm.action, body, how);
    if (step) current.step = { before, after: Object.assign(step, { read: true }).after };
    if (step) noteReading();
    if (!signal.aborted) showOutcome(wasOpen);
  } catch (error) {
    const message = (file && (await whyUnreadable(file))) || error.message;
    // The line's menus now show a choice that the grid did not follow.
    forgetReading();
    if (message === UNREACHABLE) showFailure(UNREACHABLE);
    refuse(message === UNREACHABLE ? `${UNREACHABLE} Press Read to try again.` : message);
  } finally {
    if (!signal.aborted) byId("progress").hidden = true;
  }
}

// An upload may take minutes, during which other changes must not wait for it.
const start = (options) => (source.file ? read(options) : inTurn(() => read(options)));

function take(fresh) {
  source = fresh;
  byId("import-detail").replaceChildren();
  byId("import-message").replaceChildren();
  forgetReading();
  if (fresh.file) {
    const chosen = new DataTransfer();
    chosen.items.add(fresh.file);
    byId("file").files = chosen.files;
  } else byId("file").value = "";
  // A text box takes seconds to lay out megabytes, and the text is still on the clipboard.
  byId("text").value = fresh.file || fresh.text.length > 1e6 ? "" : fresh.text;
  start();
}

function takeFile(file) {
  if (file.type.startsWith("image/")) refuse("That is a picture, and counts cannot be read from one. Paste them as text, or type them.");
  else take({ file });
}

/** The earlier answers, the menus and boxes, and last the choice that was pressed. */
function answers(pressed) {
  const given = [...new FormData(importForm)].filter(([name]) => !["state", "file", "text"].includes(name));
  return pressed?.name ? [...given, [pressed.name, pressed.value]] : given;
}

function onPaste(event) {
  const text = event.clipboardData.getData("text/plain");
  const [file] = event.clipboardData.files;
  const cell = position(event.target);
  // Spreadsheets put a picture of the range on the clipboard too, so text comes first.
  if (!text.trim() && (file || cell)) {
    event.preventDefault();
    return file ? takeFile(file) : refuse("The clipboard holds no text to paste. Copy the counts, and paste again.");
  }
  const oneLine = !/[\t\r\n]/.test(text.replace(/[\r\n]+$/, ""));
  const inOtherBox = !cell && event.target.matches?.("input:not([type]), textarea");
  const fitsBox = cell && oneLine && (cell[1] === -1 ? !/^\s*[[{]/.test(text) : ONE_VALUE.test(text.trim()));
  if (inOtherBox || fitsBox || !text.trim()) return;
  event.preventDefault();
  take({ text, cell });
}

function chooseEarlierRun() {
  const chooser = Object.assign(document.createElement("input"), { type: "file" });
  chooser.addEventListener("change", () => {
    const body = new FormData();
    body.set("state", snapshot());
    body.set("earlier", "true");
    body.set("file", chooser.files[0]);
    exchange(importForm.action, body, { timeout: 0 }).catch((error) => showFailure(error.message));
  });
  chooser.click();
}

export function startImporting() {
  on("click", "#open-earlier", chooseEarlierRun);
  document.addEventListener("paste", onPaste);
  byId("import-button").addEventListener("click", () => {
    showPanel(!panel.open);
    if (panel.open) byId("file").focus();
  });
  byId("cancel-import").addEventListener("click", () => {
    callOffReading();
    forgetReading();
    byId("file").focus();
  });
  byId("close-import").addEventListener("click", () => {
    showPanel(false);
    byId("import-button").focus();
  });
  // Emptied first, so that choosing the same file again, perhaps changed, reads it again.
  byId("file").addEventListener("click", ({ target }) => (target.value = ""));
  byId("file").addEventListener("change", ({ target }) => target.files[0] && takeFile(target.files[0]));
  byId("text").addEventListener("input", ({ target }) => {
    source = { text: target.value };
    byId("file").value = "";
    forgetReading();
    if (!byId("import-size-0")) byId("import-detail").replaceChildren();
  });
  importForm.addEventListener("submit", (event) => {
    event.preventDefault();
    source ??= { text: byId("text").value };
    start(answers(event.submitter));
  });
  on("change", 'select[form="import-form"]', (select) => {
    const [actual, predicted, score] = ["actual", "predicted", "score"].map((name) => byId(`import-${name}`)?.value);
    if (select.name === "sheet" || (actual !== "" && (predicted !== "" || score))) start(answers());
  });

  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.add("dragging");
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dragging"));
  document.addEventListener("drop", (event) => {
    document.body.classList.remove("dragging");
    const { files, items } = event.dataTransfer;
    if (!files.length) return;
    event.preventDefault();
    if (files.length > 1) refuse(`That was ${files.length} files. Drop one at a time.`);
    else if ([...items].some((item) => item.webkitGetAsEntry()?.isDirectory)) refuse(`“${files[0].name}” is a folder. Drop one file from it.`);
    else takeFile(files[0]);
  });
}
