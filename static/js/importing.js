// Paste, drop and the Import panel. The server does all the reading.
import { exchange, inTurn } from "./actions.js";
import { byId, debounced, form, on, position, snapshot } from "./dom.js";
import { showFailure } from "./live.js";
import { state } from "./paint.js";
import { currentReading, hideReading, namesOf, noteReading, showReading } from "./reading.js";
import { UNREACHABLE } from "./server.js";
import { formBefore } from "./undo.js";

const panel = byId("import");
const importForm = byId("import-form");
// Digits with thousands separators, or one other number: what a box can take as it is.
const ONE_VALUE = /^(?:[-+]?\d{1,3}([,.\s'’])\d{3}(?:\1\d{3})*|[-+−]?[\d.]+(?:e[-+]?\d+)?%?|\d{1,2}(?:,\d\d)+,\d{3})$/i;
const LONG_PASTE = 1e6;
// A larger file takes seconds to go through again, so it waits to be asked.
export const AT_ONCE_BYTES = 20e6;
// What the panel holds: a `text` and the `cell` that it was pasted at, or `files`. Once read, it has the `step` that took it in.
// A lone file knows the one that was given `before` it, and whether it is `oneSided`: only the truth, or only predictions.
let inPanel = null;
let earlierRun = null;
let reading = new AbortController();

const ofText = (text, cell) => ({ text, cell, size: new Blob([text]).size });
const ofFiles = (...files) => ({ files, size: files.reduce((sum, file) => sum + file.size, 0) });
const readingLine = () => byId("reading").querySelector("details");

function showPanel(open) {
  panel.open = open;
  byId("import-button").ariaExpanded = open;
  if (open) panel.scrollIntoView({ block: "nearest" });
  else if (!readingLine()) showReading();
}

/** Closes the panel and ends any read, which out of sight would later replace what is typed meanwhile. */
function closePanel() {
  callOffReading();
  showPanel(false);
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

/** A question or a refusal stays in the panel. A reading stands by the grid. */
function showOutcome(open) {
  showPanel(byId("import-message").childElementCount > 0);
  const line = readingLine();
  if (line) Object.assign(line, { open }).firstElementChild.scrollIntoView({ block: "nearest" });
  const focusWasLost = !document.activeElement.checkVisibility?.() || document.activeElement === document.body;
  if (focusWasLost) (panel.open ? panel.querySelector(".choices button") : line?.firstElementChild)?.focus({ preventScroll: true });
}

/** A request whose file cannot be read fails just as one to a stopped server does. */
export async function whyUnreadable({ files = [] }) {
  for (const file of files) {
    try {
      await file.slice(0, 1).arrayBuffer();
    } catch {
      return `“${file.name}” has changed on disk, or was moved, since it was chosen. Choose it again.`;
    }
  }
  return null;
}

export function bodyFor({ files, text }, boxes, values) {
  const body = new FormData();
  body.set("form", boxes);
  for (const [name, value] of values) body.append(name, value);
  for (const input of files ?? [text]) body.append(files ? "file" : "text", input);
  return body;
}

/** `shown` runs once the reply is on the page, with the step taken if there was one. */
async function send(url, source, body, { shown, ...how }) {
  const [signal, limits] = [callOffReading(), importForm.dataset];
  if (source.size > +(source.files ? limits.maxUpload : limits.maxPaste)) {
    return refuse(source.files ? limits.uploadTooLarge : limits.pasteTooLarge);
  }
  // A quick read is over before its progress could be seen, and the page need not jump for it.
  const long = source.files || source.size > LONG_PASTE;
  const slow = long && setTimeout(() => signal.aborted || showPanel(true), 400);
  try {
    const sending = long && { keepGridTyping: false, onProgress: showProgress, timeout: 0 };
    const step = await exchange(url, body, { signal, wanted: () => !signal.aborted, ...sending, ...how });
    if (!signal.aborted) shown(step);
  } catch (error) {
    const message = (await whyUnreadable(source)) || error.message;
    // Its menus may now show a choice that the grid did not follow.
    hideReading();
    if (message === UNREACHABLE) showFailure(UNREACHABLE);
    refuse(message === UNREACHABLE ? `${UNREACHABLE} Press Read to try again.` : message);
  } finally {
    clearTimeout(slow);
    if (!signal.aborted) byId("progress").hidden = true;
  }
}

function read(source, values, how = {}) {
  const [wasOpen, again] = [Boolean(readingLine()?.open), currentReading()?.source === source];
  // A paste that is placed at its cell after all goes into the grid that it had replaced.
  const placing = again && source.step && values.some(([name, value]) => name === "answers" && new URLSearchParams(value).has("place"));
  const body = bodyFor(source, placing ? formBefore(source.step) : snapshot(), values);
  if (again) body.set("again", "true");
  source.cell?.forEach((place, i) => body.set(i ? "column" : "row", Math.max(place, 0)));
  const shown = (step) => {
    if (step && readingLine()) {
      source.step = again ? source.step : step;
      noteReading(source);
    } else if (step) showReading(placing ? source.step.reading : currentReading());
    else inPanel = source;
    showOutcome(wasOpen);
    if (!step) offerBoth(source);
  };
  return send(importForm.action, source, body, { shown, ...how });
}

/** A file that cannot be read alone may belong with the one before it. If each is only one side, it does. */
function offerBoth(source) {
  source.oneSided = Boolean(byId("import-message").querySelector("[data-one-sided]"));
  if (!source.before) return;
  const [first] = source.before.files;
  const takeBoth = () => take(ofFiles(first, ...source.files));
  if (source.oneSided && source.before.oneSided) return takeBoth();
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: `Read it together with “${first.name}”` });
  button.addEventListener("click", takeBoth);
  const toolbar = Object.assign(document.createElement("div"), { className: "toolbar choices" });
  toolbar.append(button);
  byId("import-detail").prepend(toolbar);
}

// An upload may take minutes, during which other changes must not wait for it.
const start = (source, values = []) => (source.files ? read(source, values) : inTurn(() => read(source, values)));

function take(source) {
  inPanel = source;
  byId("import-detail").replaceChildren();
  byId("import-message").replaceChildren();
  hideReading();
  const chosen = new DataTransfer();
  for (const file of source.files ?? []) chosen.items.add(file);
  byId("file").files = chosen.files;
  // A text box takes seconds to lay out megabytes, and the text is still on the clipboard.
  byId("text").value = source.files || source.size > LONG_PASTE ? "" : source.text;
  // A reload loses the file. Given again, it is read as before and the view stays.
  const { source: kept, answers, files } = currentReading() ?? {};
  if (kept || !files || files !== namesOf(source)) return start(source);
  currentReading().source = source;
  start(source, [["answers", answers]]);
}

function takeFiles(...files) {
  if (files.length > 2) refuse(`That was ${files.length} files. Give one, or two: the predictions and the truth.`);
  else if (files.some((file) => file.type.startsWith("image/"))) {
    refuse("That is a picture, and counts cannot be read from one. Paste them as text, or type them.");
  } else {
    const other = files.length === 1 && inPanel?.files?.length === 1 && inPanel.files[0].name !== files[0].name;
    take({ ...ofFiles(...files), before: other ? { files: inPanel.files, oneSided: inPanel.oneSided } : null });
  }
}

/** Reads with the earlier answers, the menus and boxes, and last the choice that was pressed. */
function answer(control, pressed) {
  const given = [...new FormData(importForm)].filter(([name]) => !["form", "file", "text"].includes(name));
  const source = control?.closest("#reading") ? currentReading().source : (inPanel ??= ofText(byId("text").value));
  if (!source) {
    hideReading();
    return refuse("The file is not kept over a reload. Choose it again to read it otherwise.");
  }
  start(source, pressed?.name ? [...given, [pressed.name, pressed.value]] : given);
}

/** Between the steps in which the page holds many scores, the counts are the file's to give. */
function recount(asked) {
  const { source, answers, hasRows } = currentReading() ?? {};
  if (!state.coarse || state.edited || !byId("progress").hidden) return;
  if (!(source && hasRows && readingLine())) return asked && refuse("The file is not kept. Choose it again.");
  if (asked || source.size <= AT_ONCE_BYTES) read(source, [["answers", answers]], { undoable: false, keepsFocused: true });
}

function onPaste(event) {
  const text = event.clipboardData.getData("text/plain");
  const [file] = event.clipboardData.files;
  const cell = position(event.target);
  // Spreadsheets put a picture of the range on the clipboard too, so text comes first.
  if (!text.trim() && (file || cell)) {
    event.preventDefault();
    return file ? takeFiles(file) : refuse("The clipboard holds no text to paste. Copy the counts, and paste again.");
  }
  const oneLine = !/[\t\r\n]/.test(text.replace(/[\r\n]+$/, ""));
  const inOtherBox = !cell && event.target.matches?.("input:not([type]), textarea");
  const fitsBox = cell && oneLine && (cell[1] === -1 ? !/^\s*[[{]/.test(text) : ONE_VALUE.test(text.trim()));
  if (inOtherBox || fitsBox || !text.trim()) return;
  event.preventDefault();
  take(ofText(text, cell));
}

function readEarlierRun(answers = "") {
  const body = bodyFor(earlierRun, snapshot(), [["answers", answers]]);
  send(`${importForm.action}/earlier`, earlierRun, body, { keepGridTyping: true, shown: () => showPanel(false) });
}

function chooseEarlierRun() {
  const chooser = Object.assign(document.createElement("input"), { type: "file" });
  chooser.addEventListener("change", () => {
    earlierRun = ofFiles(chooser.files[0]);
    readEarlierRun();
  });
  chooser.click();
}

export function startImporting() {
  on("click", "#open-earlier", chooseEarlierRun);
  on("click", "[data-earlier]", ({ dataset }) => readEarlierRun(dataset.earlier));
  form.addEventListener("replied", debounced(500, recount));
  on("click", "#count-again", recount);
  document.addEventListener("paste", onPaste);
  byId("import-button").addEventListener("click", () => {
    if (panel.open) return closePanel();
    showPanel(true);
    byId("file").focus();
  });
  byId("cancel-import").addEventListener("click", () => {
    callOffReading();
    showReading();
    byId("file").focus();
  });
  byId("close-import").addEventListener("click", () => {
    closePanel();
    byId("import-button").focus();
  });
  // Emptied first, so that choosing the same file again, perhaps changed, reads it again.
  byId("file").addEventListener("click", ({ target }) => (target.value = ""));
  byId("file").addEventListener("change", ({ target }) => target.files[0] && takeFiles(...target.files));
  byId("text").addEventListener("input", ({ target }) => {
    inPanel = ofText(target.value);
    byId("file").value = "";
    hideReading();
    if (!byId("import-size-0")) byId("import-detail").replaceChildren();
  });
  importForm.addEventListener("submit", (event) => {
    event.preventDefault();
    answer(event.submitter, event.submitter);
  });
  on("change", 'select[form="import-form"]', (select) => {
    const lacks = (name) => document.querySelector(`#import-${name}[aria-required]`)?.value === "";
    // A question's pairing is sent as a whole, by its button.
    if (select.name === "meaning" && panel.contains(select)) return;
    if (select.name === "sheet" || (!lacks("actual") && (!lacks("predicted") || byId("import-score")?.value))) answer(select);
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
    const folder = [...items].map((item) => item.webkitGetAsEntry()).find((entry) => entry?.isDirectory);
    if (folder) refuse(`“${folder.name}” is a folder. Drop one file from it.`);
    else takeFiles(...files);
  });
}
