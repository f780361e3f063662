// Paints the server's state onto the grid and controls, whose boxes stay in place while someone types.
import { pointDownload } from "./address.js";
import { box, byId, followThreshold, followsThreshold, form, gridWidth, markedLink, position, unchosenThreshold } from "./dom.js";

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
  paintMenus();
  paintGoal();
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
  if (state.lit !== painted.lit) {
    painted.grid.querySelectorAll("td[data-heat]:not(.unanswered)").forEach((cell, i) => {
      if (state.lit) cell.dataset.lit = state.lit[i];
      else delete cell.dataset.lit;
    });
  }
  painted.cells.forEach((cell, i) => {
    if (counts && cell.firstElementChild.value !== counts[i]) cell.firstElementChild.value = counts[i];
    if (state.heat[i] !== painted.heat[i]) cell.dataset.heat = state.heat[i];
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
    box(i, names.length)?.setAttribute("aria-label", `Actual ${name}, no answer`);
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

/** Makes the menus agree with the grid: those that outlast a redraw, and those that act at once and may have failed to. */
export function paintMenus() {
  if (!state.menus) return;
  for (const [id, value] of Object.entries(state.menus)) if (byId(id)) byId(id).value = value;
  for (const option of byId("group-metric")?.options ?? []) setText(option, state.groupMetrics[option.value] ?? option.text);
  const [reading, renamed] = [byId("reading"), new Map(Object.entries(state.renamed))];
  for (const option of reading.querySelectorAll("[data-class]")) setText(option, renamed.get(option.value) ?? option.value);
  const shown = reading.querySelector('[name="shown_menus"]');
  if (!shown) return;
  shown.value = new URLSearchParams(state.columns);
  for (const menu of reading.querySelectorAll('select:is([name="actual"], [name="predicted"], [name="second"])')) {
    menu.value = state.columns[menu.name] ?? menu.querySelector("[selected]")?.value ?? "";
  }
}

/** Until a threshold is chosen, its box, its slider and the grid follow the goal. */
function paintGoal() {
  const input = unchosenThreshold();
  if (!input || !state.atGoal) return;
  input.value = input.dataset.unchosen = state.atGoal.text;
  Object.assign(byId("threshold-slider"), { value: state.atGoal.stop, ariaValueText: state.atGoal.text });
  followThreshold(true);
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
  const [size, width] = [state.names.length, gridWidth()];
  if (!lastCell || lastCell[0] >= size || lastCell[1] >= width) return;
  const [row, column] = lastCell;
  const cells = (state.weights || state.counts).split(",");
  if (cells.length !== size * width) return;
  const lines = [cells.slice(row * width, (row + 1) * width), cells.filter((_, i) => i % width === column)];
  if (lines.flat().includes("")) {
    return setText(byId("cell-shares"), "This cell's shares will show once its row and column hold only counts.");
  }
  const share = (line, what) => {
    const [part, whole] = [BigInt(cells[row * width + column]), line.reduce((sum, cell) => sum + BigInt(cell), 0n)];
    if (!whole) return `no cases ${what}`;
    if (state.weights) return `${percent(part, whole)} of ${what}`;
    return `${grouped.format(part)} of ${grouped.format(whole)} ${what} (${percent(part, whole)})`;
  };
  const answer = column < size ? `predicted ${state.names[column]}` : "unanswered";
  const shares = `${share(lines[0], `actual ${state.names[row]}`)}, ${share(lines[1], answer)}`;
  setText(byId("cell-shares"), `This cell${state.weights ? ", once weighted" : ""}: ${shares}.`);
}
