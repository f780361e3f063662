// The threshold's slider, its box and the plots. Each fills the grid from the counts by step, and the rest follows.
import { box, byId, form, on, snapshot } from "./dom.js";
import { refresh } from "./live.js";
import { isAsRead, noteReading } from "./reading.js";
import { remember } from "./undo.js";

const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
let parsed = { element: null };
// The control that was moved last. A run of its moves is one step for Undo.
let moving = null;

function scores() {
  const element = byId("threshold");
  if (parsed.element !== element) parsed = { element, ...JSON.parse(element.dataset.scores) };
  return parsed;
}

function beginMove(control) {
  if (moving !== control) remember({ before: snapshot(), after: snapshot() });
  moving = control;
}

function fill(step) {
  const { positive, hits, alarms } = scores();
  const [other, asRead] = [1 - positive, isAsRead()];
  box(positive, positive).value = hits[step];
  box(positive, other).value = hits[0] - hits[step];
  box(other, positive).value = alarms[step];
  box(other, other).value = alarms[0] - alarms[step];
  Object.assign(byId("threshold-slider"), { value: step, ariaValueText: byId("scores-threshold").value });
  if (asRead) noteReading();
}

function moveTo(step, control) {
  beginMove(control);
  byId("scores-threshold").value = scores().shown[step];
  fill(step);
}

function typed(input) {
  const { sign, values } = scores();
  const number = Number(input.value.replace("−", "-") || NaN);
  const step = values.findIndex((value) => value >= sign * number);
  if (Number.isFinite(number)) fill(step < 0 ? values.length : step);
}

/** The step of the plot's point that is nearest to a click. A plot of scores has only a left and a right. */
function clickedStep(plot, { clientX, clientY }) {
  const area = plot.querySelector(".area");
  const at = new DOMPoint(clientX, clientY).matrixTransform(area.getScreenCTM().inverse());
  const weight = "upright" in plot.dataset ? 0 : 1;
  const distances = Array.from(area.querySelector("polyline").points, ({ x, y }) => Math.hypot(x - at.x, weight * (y - at.y)));
  return +plot.dataset.steps.split(" ")[distances.indexOf(Math.min(...distances))];
}

export function startThreshold() {
  on("beforeinput", "#scores-threshold", beginMove);
  // Between pooled steps the counts are not known, so the box ends up at the step that the grid holds.
  on("change", "#scores-threshold", (input) => {
    if (scores().pooled && Number.isFinite(Number(input.value || NaN))) input.value = scores().shown[byId("threshold-slider").value];
  });
  on("focusout", "#threshold input, [data-steps]", () => (moving = null));
  // Before the form's own handler, which posts the boxes that this fills.
  form.addEventListener(
    "input",
    ({ target }) => {
      if (target.id === "threshold-slider") moveTo(+target.value, target);
      if (target.id === "scores-threshold") typed(target);
    },
    true,
  );
  on("click", "[data-steps]", (plot, event) => {
    moveTo(clickedStep(plot, event), plot);
    refresh();
  });
  on("keydown", "[data-steps]", (plot, event) => {
    if (!Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    const slider = byId("threshold-slider");
    moveTo(Math.min(Math.max(+slider.value + KEYS[event.key], 0), +slider.max), plot);
    refresh();
  });
}
