// The sliders of the threshold and of the hand-over, their boxes and the plots. Each sets a box, and the reply fills the grid.
import { byId, followThreshold, form, on, snapshot } from "./dom.js";
import { refresh } from "./live.js";
import { currentReading } from "./reading.js";
import { remember } from "./undo.js";

const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, PageDown: -10, PageUp: 10 };
// The control that was moved last. A run of its moves is one step for Undo.
let moving = null;

/** A slider's wrapper has, for each stop, its value in "stops". The threshold's has its step of the scores in "at". */
const listed = (wrapper, name) => wrapper.dataset[name].split(" ");
const partsOf = (wrapper) => wrapper.querySelectorAll("input");

function beginMove(control) {
  if (moving !== control) remember({ before: snapshot(), after: snapshot(), reading: currentReading() });
  moving = control;
}

function follow(wrapper, stop) {
  const [slider, box] = partsOf(wrapper);
  delete box.dataset.unchosen;
  Object.assign(slider, { value: stop, ariaValueText: box.value });
  followThreshold(true);
}

function moveTo(stop, control) {
  const wrapper = control.closest(".threshold") ?? byId("threshold");
  beginMove(control);
  partsOf(wrapper)[1].value = listed(wrapper, "stops")[stop];
  follow(wrapper, stop);
}

function nearest(texts, number) {
  const distances = texts.map((text) => Math.abs(text - number));
  return distances.indexOf(Math.min(...distances));
}

function typed(wrapper) {
  const [slider, { value }] = partsOf(wrapper);
  const stop = nearest(listed(wrapper, "stops"), Number(value.replace("−", "-") || NaN));
  follow(wrapper, stop < 0 ? slider.value : stop);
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
  on("beforeinput", ".threshold [name]", beginMove);
  on("focusout", ".threshold input, [data-steps]", () => (moving = null));
  // Before the form's own handler, which posts the boxes that this fills.
  form.addEventListener(
    "input",
    ({ target }) => {
      if (target.matches(".threshold [type=range]")) moveTo(+target.value, target);
      else if (target.matches(".threshold input")) typed(target.closest(".threshold"));
    },
    true,
  );
  on("click", "[data-steps]", (plot, event) => {
    moveTo(nearest(listed(byId("threshold"), "at"), clickedStep(plot, event)), plot);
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
