// The input that the grid was read from, which only this tab has, and the lines by the grid that say how.
import { byId } from "./dom.js";
import { paintMenus } from "./paint.js";

// Its `source`, the names of its `files`, its `answers`, whether it `hasRows`, and its lines as `html`.
let reading = null;

export const currentReading = () => reading;

/** The panel's form can hold one input's answers, so the lines stand aside while another input is being read. */
export const hideReading = () => byId("reading").replaceChildren();

export function showReading(wanted = reading) {
  reading = wanted;
  byId("reading").innerHTML = reading?.html ?? "";
  paintMenus();
  if (reading) for (const id of ["import-message", "import-detail"]) byId(id).replaceChildren();
}

/** What tells a source's files from others, once they themselves are gone. */
export const namesOf = ({ files }) => files?.map(({ name, size }) => `${name} ${size}`).sort().join();

/** For the lines that a reply has just put in place. */
export function noteReading(source) {
  const lines = byId("reading");
  const answers = lines.querySelector('input[name="answers"]').value;
  reading = { source, files: namesOf(source), answers, hasRows: Boolean(lines.querySelector("[data-rows]")), html: lines.innerHTML };
}
