// Paints the server's state onto the grid and controls, whose boxes stay in place while someone types.
import { pointDownload } from "./address.js";
import { box, byId, followsThreshold, form, markedLink, position } from "./dom.js";

export const state = {};
const PRODUCT = document.title;
const grouped = new Intl.NumberFormat("en");
let painted = { grid: null };
let marked = {};
let lastCell = null;

function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

export function paint() {
  Object.assign(state, JSON.parse(byId("painted").textContent));
  paintProblems();
  paintControls();
  const grid = byId("grid");
  if (!grid) return;
  if (painted.grid !== grid) {
    // A grid fresh from the server already shows this state.
    painted = { ...state, grid, cells: [...grid.querySelectorAll("td[data-heat]")] };
  }
  if (state.heat.length !== painted.cells.length) return;
  if (grid.dataset.width !== `${state.width}`) setWidth(grid);
  paintCells();
  paintNames();
  grid.querySelectorAll("td.total").forEach((cell, i) => setText(cell, state.totals[i]));
  describeCell();
  Object.assign(painted, state);
}

/** Wider columns would push the box that is being typed in out of sight. */
function setWidth(grid) {
  grid.dataset.width = state.width;
  if (position(document.activeElement)) document.activeElement.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function paintCells() {
  const counts = followsThreshold() && !state.stale && state.counts.split(",");
  painted.cells.forEach((cell, i) => {
    if (counts) cell.firstElementChild.value = counts[i];
    if (state.heat[i] !== painted.heat[i]) cell.dataset.heat = state.heat[i];
    if (state.lit[i] !== painted.lit[i]) {
      if (state.lit) cell.dataset.lit = state.lit[i];
      else delete cell.dataset.lit;
    }
    if (state.shares[i] !== painted.shares[i] && cell.children[1]) setText(cell.children[1], state.shares[i] ?? "");
  });
}

function paintNames() {
  const { names } = state;
  (state.short ?? names).forEach((short, i) => {
    if (short === (painted.short ?? painted.names)[i]) return;
    for (const element of form.querySelectorAll(`[data-short="${i}"]`)) element.textContent = short;
  });
  names.forEach((name, i) => {
    if (name === painted.names[i]) return;
    for (const element of form.querySelectorAll(`[data-name="${i}"]`)) element.textContent = name;
    for (const element of form.querySelectorAll(`[data-short="${i}"][title]`)) element.title = name;
    names.forEach((other, j) => {
      box(i, j).ariaLabel = `Actual ${name}, predicted ${other}`;
      box(j, i).ariaLabel = `Actual ${other}, predicted ${name}`;
    });
  });
}

function paintProblems() {
  for (const id of Object.keys({ ...marked, ...state.invalid })) {
    const element = byId(id);
    if (!element?.matches("input, select")) continue;
    element.ariaInvalid = id in state.invalid ? "true" : null;
    if (id in state.invalid) element.setAttribute("aria-describedby", state.invalid[id]);
    else element.removeAttribute("aria-describedby");
  }
  marked = state.invalid;
  byId("results").classList.toggle("stale", state.stale);
}

function paintControls() {
  const [positive, scale] = ["positive", "scale"].map((id) => form.querySelector(`#${id}:not([data-touched])`));
  if (positive) positive.value = state.positiveKnown ? state.positive : "";
  if (scale) scale.checked = state.scale;
  if (!state.stale) setText(document.querySelector("title"), state.title ? `${state.title} – ${PRODUCT}` : PRODUCT);
  if (state.positiveKnown) byId("ask-positive")?.remove();
  byId("reading").classList.toggle("edited", state.edited || state.swapped);
  for (const link of document.querySelectorAll(".examples a")) {
    link.ariaCurrent = link.textContent === state.preset ? "true" : null;
  }
  if (byId("positive-name")) setText(byId("positive-name"), state.names[state.positive]);
  const slider = byId("prevalence");
  if (slider) {
    if (document.activeElement !== slider) slider.value = state.slider;
    slider.ariaValueText = state.prevalence || "not set";
    setText(byId("prevalence-text"), state.prevalence);
  }
  if (state.link) {
    for (const link of document.querySelectorAll("a[data-format]")) pointDownload(link, markedLink(state.link));
  }
}

/** Rounds as the server does: halves up, and never to 0% or 100% for a share that is not. */
function percent(part, whole) {
  if (part === 0n || part === whole) return part ? "100.0%" : "0.0%";
  const first = part * 1000000n < 995n * whole ? 3 : 1;
  for (let places = first; places <= first + 3; places++) {
    const full = 100n * 10n ** BigInt(places);
    const rounded = (2n * part * full + whole) / (2n * whole);
    if (rounded !== 0n && rounded !== full) return `${(Number(rounded) / 10 ** places).toFixed(places)}%`;
  }
  return 2n * part < whole ? "<0.000001%" : ">99.9999%";
}

export function describeCell() {
  const focused = position(document.activeElement);
  if (focused && focused[1] >= 0) lastCell = focused;
  const size = state.names.length;
  if (!lastCell || Math.max(...lastCell) >= size) return;
  const [row, column] = lastCell;
  const count = state.counts.split(",")[row * size + column];
  const share = (total, what) => {
    const whole = BigInt(total.replaceAll(",", ""));
    return whole ? `${grouped.format(BigInt(count))} of ${total} ${what} (${percent(BigInt(count), whole)})` : `no cases ${what}`;
  };
  const totals = [state.totals[row], state.totals[size + column]];
  setText(
    byId("cell-shares"),
    totals.includes("–")
      ? "This cell's shares will show once its row and column hold only counts."
      : `This cell: ${share(totals[0], `actual ${state.names[row]}`)}, ${share(totals[1], `predicted ${state.names[column]}`)}.`,
  );
}
