// The one way in which the page talks to the server. It is XMLHttpRequest because fetch cannot report an upload's progress.

export const UNREACHABLE = "Cannot reach the server.";

/** The message of one of the server's JSON errors, or a stand-in for any other reply. */
async function messageOf({ response, status }) {
  try {
    return JSON.parse(response instanceof Blob ? await response.text() : response).error.message;
  } catch {
    return status === 413 ? "That is more than the server accepts." : UNREACHABLE;
  }
}

/**
 * Resolves to the reply, as text unless `type` is "blob", or to null once `signal` has called the request off.
 * Rejects with a message for the user. A `timeout` of 0 is none.
 */
export function post(url, body, { type = "text", timeout = 60000, signal, onProgress } = {}) {
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: type, timeout });
    request.open("POST", url);
    request.setRequestHeader("HX-Request", "true");
    if (onProgress) request.upload.onprogress = onProgress;
    signal?.addEventListener("abort", () => request.abort());
    request.onabort = () => resolve(null);
    request.onerror = request.ontimeout = () => reject(new Error(UNREACHABLE));
    request.onload = async () => (request.status === 200 ? resolve(request.response) : reject(new Error(await messageOf(request))));
    request.send(body);
  });
}

/** Has htmx swap or morph each partial of a reply into the element that it names. */
export const showPartials = (text) => htmx.swap({ text, sourceElement: document.body, target: document.body, swap: "none" });
