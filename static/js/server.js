// The one way in which the page talks to the app, be that on a server or, on the static site, in a worker.

export const UNREACHABLE = "Cannot reach the server.";

/** The message of one of the server's JSON errors, or a stand-in for any other reply. */
async function messageOf({ response, status }) {
  try {
    return JSON.parse(response instanceof Blob ? await response.text() : response).error.message;
  } catch {
    return status === 413 ? "That is more than the server accepts." : UNREACHABLE;
  }
}

const uploaded = (share) => (share < 1 ? { text: `Uploading: ${Math.floor(100 * share)}%`, share } : { text: "Reading…" });

/** It is XMLHttpRequest because fetch cannot report an upload's progress. */
function overHttp(url, body, { type, timeout, signal, onProgress }) {
  return new Promise((resolve, reject) => {
    const request = Object.assign(new XMLHttpRequest(), { responseType: type, timeout });
    request.open("POST", url);
    request.setRequestHeader("HX-Request", "true");
    if (onProgress) request.upload.onprogress = ({ loaded, total }) => onProgress(uploaded(loaded / total));
    signal?.addEventListener("abort", () => request.abort());
    request.onabort = () => resolve(null);
    request.onerror = request.ontimeout = () => reject(new Error(UNREACHABLE));
    request.onload = () => resolve(request);
    onProgress?.(uploaded(0));
    request.send(body);
  });
}

let transport = overHttp;
/** `send` takes what `overHttp` does, and resolves to a `status` and a `response`. */
export const useTransport = (send) => (transport = send);

/**
 * Resolves to the reply, as text unless `type` is "blob", or to null once `signal` has called the request off.
 * Rejects with a message for the user. A `timeout` of 0 is none. `onProgress` gets a `text`, and the `share` done if known.
 */
export async function post(url, body, options = {}) {
  const reply = await transport(url, body, { type: "text", timeout: 60000, ...options });
  if (reply && reply.status !== 200) throw new Error(await messageOf(reply));
  return reply && reply.response;
}

/** Has htmx swap or morph each partial of a reply into the element that it names. */
export const showPartials = (text) => htmx.swap({ text, sourceElement: document.body, target: document.body, swap: "none" });
