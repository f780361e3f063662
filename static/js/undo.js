// The steps that Undo and Redo can take back: a whole earlier form, or what one box held before it was typed in.
import { byId, snapshot } from "./dom.js";

const MOST_STEPS = 100;
// Taking a step back leaves its opposite on the other pile.
export const piles = { undo: [], redo: [] };

export function showUndo() {
  for (const [id, steps] of Object.entries(piles)) byId(id).disabled = steps.length === 0;
}

export function remember(step) {
  piles.undo.push(step);
  if (piles.undo.length > MOST_STEPS) piles.undo.shift();
  piles.redo.length = 0;
  showUndo();
}

const namesOf = (selector) => [...byId("results").querySelectorAll(selector)].map((control) => control.name);
const settings = () => ["show", "sort", "title", ...namesOf(":is(input, select)[name]:not([data-by-class], .threshold *)")];

/** The form from before a step, with the settings that were changed by hand after it. */
export function formBefore({ before, after }) {
  const [now, body] = [snapshot(), new URLSearchParams(before)];
  const same = (first, second, name) => JSON.stringify(first.getAll(name)) === JSON.stringify(second.getAll(name));
  for (const name of new Set([...settings(), ...(same(before, now, "label") ? namesOf("[data-by-class]") : [])])) {
    if (same(after, now, name)) continue;
    body.delete(name);
    for (const value of now.getAll(name)) body.append(name, value);
  }
  // The sections that the step closed open again, and the rest stay as they are.
  const closed = before.get("open").split(" ").filter((id) => !after.get("open").split(" ").includes(id));
  body.set("open", [now.get("open"), ...closed].join(" "));
  return body;
}

/** Records that a step was taken from one pile. If the user did something new meanwhile, there is nothing to redo. */
export function turnOver(pile, step, opposite) {
  const index = piles[pile].lastIndexOf(step);
  const wasLast = index >= 0 && index === piles[pile].length - 1;
  if (index >= 0) piles[pile].splice(index, 1);
  if (opposite && wasLast) piles[pile === "undo" ? "redo" : "undo"].push(opposite);
  showUndo();
}
