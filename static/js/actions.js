// Changes that redraw the form, and the typing between them.
import { byId, field, followThreshold, form, gridSize, gridWidth, on, position, recordOpenSections, snapshot } from "./dom.js";
import { afterPaint, callOffRefresh, refresh, setAddress, showFailure } from "./live.js";
import { paint, paintMenus, state } from "./paint.js";
import { currentReading, showReading } from "./reading.js";
import { post, showPartials } from "./server.js";
import { beginEntry, keepDraft } from "./tab.js";
import { formBefore, piles, remember, showUndo, turnOver } from "./undo.js";

let queue = Promise.resolve();
// One for each change on its way: the boxes typed in since it was asked for, which come after it.
const watchers = new Set();
let editing = null;
// Pressing these again means one more step. Any other button's second press is the first one's echo.
const REPEATABLE = ["up", "down", "undo", "redo"];
const GOES_TO = { group: "calculator", label: "calculator", whole: "calculator", pair: "compare", keep: "compare" };
const underWay = new Set();

/** Redraws run one at a time, so that each starts from the form that the one before left. */
export function inTurn(job) {
  const done = queue.then(job);
  queue = done.catch(() => {});
  return done;
}

/** The boxes that are typed in from now on, until the set leaves `watchers`. */
function watchTyping() {
  const typed = new Set();
  watchers.add(typed);
  return typed;
}

/**
 * Posts and shows the reply. Resolves to the step taken if the form was redrawn, else to false.
 * `keepGridTyping` is false for an upload, whose matrix must not mix with counts typed while it ran.
 * `keepsFocused` is for a redraw that nobody asked for, which must not rewrite the box that has the focus.
 */
export async function exchange(url, body, options = {}) {
  const { undoable = true, keepGridTyping = true, wanted = () => true, beforeRedraw, ...rest } = options;
  const { typed = watchTyping(), keepsFocused, ...sending } = rest;
  const atStart = snapshot();
  const text = await post(url, body, sending).finally(() => watchers.delete(typed));
  if (text === null || !wanted()) return false;
  if (!text.includes('<hx-partial id="editor">')) return showPartials(text).then(() => false);

  callOffRefresh();
  const step = { before: keepGridTyping ? atStart : snapshot(), reading: currentReading() };
  // A choice is made by the redraw that follows it.
  for (const { name } of form.querySelectorAll("[data-choice]")) step.before.delete(name);
  beforeRedraw?.();
  const { scrollLeft, scrollTop } = byId("grid-scroll") ?? {};
  const [focused, wasOpen] = [document.activeElement, field("open").value.split(" ")];
  if (keepsFocused && focused.matches("#calculator input:not([type])")) typed.add(focused);
  // The import panel places the focus itself, once it has its outcome.
  const importing = byId("import").contains(focused);
  await showPartials(text);
  byId("grid-scroll")?.scrollTo(scrollLeft, scrollTop);
  // A section may have been opened or closed while the reply was on its way.
  const [sent, drawn] = [atStart.get("open"), field("open").value].map((open) => open.split(" "));
  for (const section of form.querySelectorAll("[data-section]")) {
    section.open = (sent.includes(section.id) === wasOpen.includes(section.id) ? drawn : wasOpen).includes(section.id);
  }
  const toggled = recordOpenSections();
  paint();
  step.after = snapshot();
  if (undoable) remember(step);
  showUndo();
  editing = null;
  for (const old of typed) {
    const input = byId(old.id);
    if (!input || (position(old) && !keepGridTyping)) continue;
    Object.assign(input, { value: old.value, checked: old.checked });
    input.toggleAttribute("data-touched", "touched" in old.dataset);
    if (old.closest(".threshold, #grid")) followThreshold(!position(old));
    if (old === focused && old.selectionStart != null) input.setSelectionRange(old.selectionStart, old.selectionEnd);
  }
  afterPaint();
  // Under a large grid, a notice would go unread.
  byId("notice").firstElementChild?.scrollIntoView({ block: "nearest" });
  if (!importing && !focused.isConnected && document.activeElement === document.body) byId("swap").focus({ preventScroll: true });
  if (toggled || typed.size) refresh();
  return step;
}

async function redraw(body, action, options) {
  body.set("action", action);
  try {
    return await exchange(form.dataset.update, body, options);
  } catch (error) {
    paintMenus();
    showFailure(error.message);
    return false;
  }
}

/** An example, a group and a pair of models each make an entry in the tab's history, so that Back returns from them. */
async function act(action, values = {}) {
  const [kind] = action.split(":");
  const beforeRedraw = () => {
    if (["preset", "group", "pair"].includes(kind)) {
      setAddress();
      beginEntry();
    }
    if (["preset", "clear"].includes(kind)) showReading(null);
  };
  const typed = watchTyping();
  const step = await inTurn(() => {
    const body = snapshot();
    for (const [name, value] of Object.entries(values)) body.set(name, value);
    const chosen = form.querySelector("[data-choice][data-touched]");
    return redraw(body, action, { undoable: kind !== "redraw" || Boolean(chosen), beforeRedraw, typed });
  });
  if (step && kind in GOES_TO) byId(GOES_TO[kind])?.scrollIntoView({ block: "start" });
}

function press(action) {
  if (underWay.has(action) && !REPEATABLE.includes(action)) return;
  underWay.add(action);
  act(action).finally(() => underWay.delete(action));
}

/** `pile` is "undo" or "redo". */
async function takeBack(pile) {
  const step = piles[pile].at(-1);
  if (step?.before) {
    const beforeRedraw = () => step.reading === currentReading() || showReading(step.reading);
    const opposite = await redraw(formBefore(step), "redraw", { undoable: false, beforeRedraw });
    if (opposite) turnOver(pile, step, opposite);
  } else if (step) {
    const input = byId(step.id);
    turnOver(pile, step, input && { id: step.id, value: input.value });
    if (!input) return;
    input.value = step.value;
    followThreshold(false);
    input.focus();
    editing = null;
    refresh();
  }
}

/** A choice needs a redraw. If that fails, it follows the first reply that gets through. */
function noteTyping(input) {
  for (const typed of watchers) typed.add(input.closest(".threshold")?.querySelector("[name]") ?? input);
  if (position(input)?.[1] >= 0) followThreshold(false);
  if (!input.matches("[data-choice], #show")) return refresh();
  input.dataset.touched = "";
  keepDraft();
  press("redraw");
}

export function startActions() {
  on("beforeinput", "#grid input", (input) => {
    if (editing !== input) remember({ id: input.id, value: input.value });
    editing = input;
  });
  on("focusout", "#grid input", () => (editing = null));

  on("input", "#calculator :is(input, select):not([form]), #title", (input) => {
    if (input.id === "size") act("resize", { size: input.value });
    else if (input.id === "group") press(`group:${input.value}`);
    else if (input.id.startsWith("shown-")) press(`${input.id.slice("shown-".length)}:${input.value}`);
    else if (!input.closest(".rearrange, #find")) noteTyping(input);
  });

  // Opening the hand-over adds a column to the grid.
  const lacksBoxes = () => byId("grid") && state.heat.length > gridSize() * gridWidth();
  form.addEventListener("replied", () => (form.querySelector("[data-touched]") || lacksBoxes()) && setTimeout(press, 0, "redraw"));
  on("click", "#close-many", (_, event) => {
    if (!piles.undo.length) return;
    event.preventDefault();
    inTurn(async () => {
      while (!byId("grid") && piles.undo.length && byId("banner").hidden) await takeBack("undo");
    });
  });

  // The redraw may move another button under the pointer between the two clicks of a double click.
  let pressed = null;
  form.addEventListener("click", (event) => {
    const button = event.target.closest('button[name="action"]');
    if (event.detail <= 1) pressed = button?.value;
    else if (pressed && !(REPEATABLE.includes(pressed) && button?.value === pressed)) event.preventDefault();
  });

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { name, value } = event.submitter ?? {};
    if (name === "action" && Object.hasOwn(piles, value)) inTurn(() => takeBack(value));
    else if (name === "action") press(value);
    else {
      if (name) field(name).value = name === "explain" && field(name).value === value ? "" : value;
      refresh();
    }
  });

  on("click", "a[data-preset]", (link, event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (event.detail <= 1) press(`preset:${link.dataset.preset}`);
  });

  document.addEventListener("keydown", (event) => {
    const typing = event.target.matches("input:not([type]), textarea") && !position(event.target);
    const key = event.key?.toLowerCase();
    const wanted = key === "z" ? event.ctrlKey || event.metaKey : key === "y" && event.ctrlKey;
    if (!wanted || event.altKey || typing) return;
    event.preventDefault();
    inTurn(() => takeBack(key === "y" || event.shiftKey ? "redo" : "undo"));
  });

  // Closing the tab ends its draft, and here the address is no way back to it.
  window.addEventListener("beforeunload", (event) => {
    const safe = keepDraft();
    if (piles.undo.length && (state.tooLong || !byId("banner").hidden || (state.stale && !safe))) event.preventDefault();
  });
}
