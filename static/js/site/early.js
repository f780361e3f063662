// Keeps what is dropped or pasted before the page's own scripts run, and hands it to them afterwards, with what was
// pressed and typed, which `gate.js` has kept.

const missed = new AbortController();
let brought = null;

/** The browser empties an event's data once the event is over. */
function copyOf(data) {
  const copy = new DataTransfer();
  for (const file of data.files) copy.items.add(file);
  copy.setData("text/plain", data.getData("text/plain"));
  return copy;
}

function keep(event, property) {
  event.preventDefault();
  const again = new Event(event.type, { bubbles: true, cancelable: true });
  brought = { target: event.target, event: Object.assign(again, { [property]: copyOf(event[property]) }) };
}

export function keepEarlyInput() {
  const listen = (type, handler) => document.addEventListener(type, handler, { signal: missed.signal });
  listen("dragover", (event) => event.preventDefault());
  listen("drop", (event) => keep(event, "dataTransfer"));
  listen("paste", (event) => event.target.matches?.("input, textarea") || keep(event, "clipboardData"));
  listen("submit", (event) => event.preventDefault());
}

export function replayEarlyInput() {
  missed.abort();
  const root = document.documentElement;
  const steps = root.early;
  root.early = null;
  for (const { pressed, typedIn } of steps) {
    if (pressed) pressed.click();
    else typedIn.dispatchEvent(new Event("input", { bubbles: true }));
  }
  if (brought) (brought.target.isConnected ? brought.target : document.body).dispatchEvent(brought.event);
}
