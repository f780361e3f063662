// What needs the imported file again, which only this tab has: the rows behind a cell, and exports of many classes.
import { byId, debounced, field, form, on, position, snapshot } from "./dom.js";
import { currentSource, whyUnreadable } from "./importing.js";
import { state } from "./paint.js";
import { isAsRead, readingLine } from "./reading.js";
import { post } from "./server.js";
import { save } from "./sharing.js";

// A larger file takes seconds to go through, so it waits to be asked.
const AT_ONCE_BYTES = 20e6;
let pending = new AbortController();
let selected = null;
// Where the rows are shown, and the request that gave them.
let shown = null;

const paragraph = (textContent, className = "hint") => Object.assign(document.createElement("p"), { className, textContent });

function request(values = []) {
  const { file, text } = currentSource();
  const line = byId("many-reading") ?? readingLine();
  const body = new FormData();
  body.set("answers", line.querySelector('input[name="answers"]').value);
  for (const [name, value] of values) body.append(name, value);
  body.set(file ? "file" : "text", file ?? text);
  return body;
}

async function send(path, values, place, options) {
  const { file } = currentSource();
  try {
    return await post(`${byId("import-form").action}/${path}`, request(values), { timeout: 0, ...options });
  } catch (error) {
    place.replaceChildren(paragraph((file && (await whyUnreadable(file))) || error.message, "problems"));
    return null;
  }
}

async function showRows(place, values) {
  pending.abort();
  pending = new AbortController();
  place.ariaBusy = "true";
  const html = await send("rows", values, place, { signal: pending.signal });
  place.ariaBusy = null;
  if (html == null) return;
  place.innerHTML = html;
  shown = { place, values };
}

function cellValues() {
  const sent = [...snapshot()].filter(([name]) => name === "cell" || name === "threshold");
  return [["actual_class", state.names[selected[0]]], ["predicted_class", state.names[selected[1]]], ...sent];
}

function showSelected() {
  const place = byId("cell-rows");
  const line = readingLine();
  if (!selected || !new URLSearchParams(field("uncounted").value).has("counted")) return place.replaceChildren();
  if (!line || !currentSource()) return place.replaceChildren(paragraph("To see the rows behind a cell, import the file again: it is not kept."));
  if (!isAsRead()) return place.replaceChildren(paragraph("The grid has changed since the file was read, so its cells are no longer the file's rows."));
  if ((currentSource().file?.size ?? 0) <= AT_ONCE_BYTES) return showRows(place, cellValues());
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Show this cell's rows" });
  button.addEventListener("click", () => showRows(place, cellValues()));
  place.replaceChildren(button);
}
const showSoon = debounced(120, showSelected);

/** Rows that are on show are true of one grid. */
export function forgetRows() {
  pending.abort();
  byId("cell-rows").replaceChildren();
}

function findClass({ value }) {
  const wanted = value.trim().toLowerCase();
  for (const row of byId("many-classes").querySelector("tbody").rows) {
    row.hidden = !row.cells[0].textContent.toLowerCase().includes(wanted);
  }
}

export function startRows() {
  on("focusin", "#grid input", (input) => {
    selected = position(input)[1] < 0 ? null : position(input);
    showSoon();
  });
  form.addEventListener("input", ({ target }) => target.closest("#editor") && forgetRows());
  new MutationObserver(forgetRows).observe(byId("editor"), { childList: true });
  on("click", "[data-steps]", forgetRows);
  on("keydown", "[data-steps]", forgetRows);
  on("click", "[data-actual]", ({ dataset }) =>
    showRows(byId("many-rows"), [["actual_class", dataset.actual], ["predicted_class", dataset.predicted]]),
  );
  on("click", "#download-rows", async () => {
    const blob = await send("rows", [...shown.values, ["whole", "true"]], shown.place, { type: "blob" });
    if (blob) save(blob, "rows.csv");
  });
  on("click", "[data-file-export]", async ({ dataset }) => {
    const blob = await send(`export.${dataset.fileExport}`, [], byId("toast"), { type: "blob" });
    if (blob) save(blob, `confusion-matrix.${dataset.fileExport}`);
  });
  // Links and exports are of the grid, which is out of sight while many classes are shown.
  const markIdle = () => byId("sharing").classList.toggle("idle", byId("many").childElementCount > 0);
  new MutationObserver(markIdle).observe(byId("many"), { childList: true });
  markIdle();
  on("input", "#find-class", findClass);
  on("click", "#close-many", (_, event) => {
    if (!byId("many-reading")) return;
    event.preventDefault();
    byId("many").replaceChildren();
  });
}
