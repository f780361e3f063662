// The threshold's slider, its box and the plots. Each sets the box, and the reply fills the grid.
import { byId, followThreshold, form, on, snapshot } from "./dom.js";
import { refresh } from "./live.js";
import { currentReading } from "./reading.js";
import { remember } from "./undo.js";

const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
// The control that was moved last. A run of its moves is one step for Undo.
let moving = null;

/** For each of the slider's stops: its threshold in "stops", and its step of the scores in "at". */
const listed = (name) => byId("threshold").dataset[name].split(" ");

function beginMove(control) {
  if (moving !== control) remember({ before: snapshot(), after: snapshot(), reading: currentReading() });
  moving = control;
}

function follow(stop) {
  delete byId("scores-threshold").dataset.unchosen;
  Object.assign(byId("threshold-slider"), { value: stop, ariaValueText: byId("scores-threshold").value });
  followThreshold(true);
}

function moveTo(stop, control) {
  beginMove(control);
  byId("scores-threshold").value = listed("stops")[stop];
  follow(stop);
}

function nearest(texts, number) {
  const distances = texts.map((text) => Math.abs(text - number));
  return distances.indexOf(Math.min(...distances));
}

function typed({ value }) {
  const stop = nearest(listed("stops"), Number(value.replace("−", "-") || NaN));
  follow(stop < 0 ? byId("threshold-slider").value : stop);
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
    moveTo(nearest(listed("at"), clickedStep(plot, event)), plot);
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
