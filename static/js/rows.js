// The rows behind a cell. They need the imported file again, which only this tab has.
import { byId, debounced, form, on, position, snapshot } from "./dom.js";
import { AT_ONCE_BYTES, bodyFor, whyUnreadable } from "./importing.js";
import { state } from "./paint.js";
import { currentReading } from "./reading.js";
import { post } from "./server.js";
import { save } from "./sharing.js";

const place = byId("cell-rows");
let pending = new AbortController();
// The fields that name a cell, or a list of several raters' items.
let selected = null;
const cellAt = ([row, column]) => [["row", row], ["column", column]];

const say = (textContent, className = "hint") =>
  place.replaceChildren(Object.assign(document.createElement("p"), { className, textContent }));

async function send(values, options) {
  const { source, answers } = currentReading();
  const body = bodyFor(source, snapshot(), [["answers", answers], ...(selected ?? []), ...values]);
  try {
    return await post(`${byId("import-form").action}/rows`, body, { timeout: 0, ...options });
  } catch (error) {
    say((await whyUnreadable(source)) || error.message, "problems");
    return null;
  }
}

async function showRows() {
  pending.abort();
  const { signal } = (pending = new AbortController());
  if (!place.querySelector("table")) say("Finding this cell's rows…");
  place.ariaBusy = "true";
  const html = await send([], { signal });
  if (!signal.aborted) place.ariaBusy = null;
  if (html != null) place.innerHTML = html;
}

/** Whether the file can give the grid's rows. If not, it says why. */
function hasFile() {
  const reading = currentReading();
  if (!reading?.hasRows || !reading.source) say("To see the rows behind a cell, import the file again: it is not kept.");
  else if (state.edited) say("The grid has changed since the file was read, so its cells are no longer the file's rows.");
  else return true;
  return false;
}

async function download(which, ...values) {
  const blob = await send([["whole", "true"], ...values], { type: "blob" });
  if (blob) save(blob, `${state.rowsStem}-${which}.csv`);
}

function showSelected() {
  if (!selected || !state.hasRows) return forgetRows();
  if (!hasFile()) return;
  const reading = currentReading();
  if (reading.source.size <= AT_ONCE_BYTES) return showRows();
  const button = Object.assign(document.createElement("button"), { type: "button", textContent: "Show this cell's rows" });
  button.addEventListener("click", showRows);
  place.replaceChildren(button);
}
const showSoon = debounced(120, showSelected);

/** Rows that are on show are true of one grid. */
function forgetRows() {
  pending.abort();
  place.ariaBusy = null;
  place.replaceChildren();
}

function findClass() {
  const wanted = byId("find-class").value.trim().toLowerCase();
  for (const row of byId("classes").querySelectorAll("tbody tr")) {
    row.hidden = !byId("grid") && !row.cells[0].textContent.toLowerCase().includes(wanted);
  }
}

function select(input) {
  selected = position(input)?.[1] >= 0 ? cellAt(position(input)) : null;
  showSoon();
}

select(document.activeElement);
on("focusin", "#grid input", select);
on("click", "[data-cell], [data-items]", async ({ dataset }) => {
  selected = dataset.items ? [["items", dataset.items]] : cellAt(dataset.cell.split(" "));
  await showSelected();
  place.scrollIntoView({ block: "nearest" });
});
form.addEventListener("input", ({ target }) => target.closest("#editor, .threshold") && forgetRows());
new MutationObserver(forgetRows).observe(byId("editor"), { childList: true });
on("click", "[data-steps]", forgetRows);
on("keydown", "[data-steps]", forgetRows);
on("click", "#download-rows", ({ dataset }) => download(dataset.stem));
on("click", "#download-mistakes", () => hasFile() && download("mistakes", ["mistakes", "true"]));
on("input", "#find-class", findClass);
form.addEventListener("replied", () => byId("find-class").value && findClass());
