// The line that says how the grid was read. It is true of one grid, and says so when the grid is another.
import { byId, form } from "./dom.js";

let asRead = "";

const gridText = () => JSON.stringify([...form.querySelectorAll("#grid input")].map((input) => input.value));

export const readingLine = () => byId("reading").firstElementChild;
export const forgetReading = () => byId("reading").replaceChildren();

export const isAsRead = () => gridText() === asRead;

export function noteReading() {
  asRead = gridText();
  checkReading();
}

export function checkReading() {
  readingLine()?.classList.toggle("edited", !isAsRead());
}
