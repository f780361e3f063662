// Makes the grid feel like a spreadsheet: keys move, and focus selects.
import { box, gridSize, gridWidth, on, position } from "./dom.js";
import { describeCell } from "./paint.js";

function destination(input, event) {
  const [row, column] = position(input);
  const size = gridSize();
  const { selectionStart: start, selectionEnd: end, value } = input;
  // Left and right move the caret while a box is being edited, and leave it from either end.
  const whole = start === 0 && end === value.length;
  if (event.key === "Enter") {
    const next = row + (event.shiftKey ? -1 : 1);
    if (next < 0) return [size - 1, column - 1];
    return next < size ? [next, column] : [0, column + 1];
  }
  if (event.shiftKey) return null;
  if (event.key === "ArrowUp") return [row - 1, column];
  if (event.key === "ArrowDown") return [row + 1, column];
  if (event.key === "ArrowLeft" && (whole || end === 0)) return [row, column - 1];
  if (event.key === "ArrowRight" && (whole || start === value.length)) return [row, column + 1];
  return null;
}

export function startGrid() {
  on("keydown", "#grid input", (input, event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key === "F2") input.setSelectionRange(input.value.length, input.value.length);
    if (event.key === "Escape") document.getElementById("swap").focus();
    const target = event.key === "Tab" ? tabStop(input, event.shiftKey) : destination(input, event);
    if (!target) return;
    event.preventDefault();
    box(...target)?.focus();
  });

  on("focusin", "#grid input", (input) => {
    input.select();
    describeCell();
  });
  on("mousedown", "#grid input", (input, event) => {
    if (document.activeElement === input) return;
    // The first click selects the whole count; the browser's own handling would put a caret in it.
    event.preventDefault();
    input.focus();
  });

  on("click", ".overview", (map, event) => {
    const { left, top, width } = map.querySelector("rect").getBoundingClientRect();
    const index = (offset) => Math.floor((offset / width) * gridSize());
    box(index(event.clientY - top), index(event.clientX - left))?.focus();
  });
}

/** Tab runs through the counts without stopping at each row's name, which the left arrow reaches. */
function tabStop(input, backwards) {
  const [row, column] = position(input);
  const last = gridWidth() - 1;
  if (backwards) return column === 0 && row > 0 ? [row - 1, last] : null;
  return column === last && row < gridSize() - 1 ? [row + 1, 0] : null;
}
