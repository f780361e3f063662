// Runs the app under Pyodide. The first message brings the parts, and each later one a request.

const BODY = "/tmp/request";
const OUT_OF_MEMORY = 507;
let pyodide, sitePackages, respond;
// What went wrong outside Python, which Python may only have seen as some other error.
let trouble = null;

function capMemory(most) {
  const { grow } = WebAssembly.Memory.prototype;
  WebAssembly.Memory.prototype.grow = function (pages) {
    if (this.buffer.byteLength + pages * 65536 > most) throw new RangeError("The memory is used up.");
    return grow.call(this, pages);
  };
}

/** Pyodide asks for its files by name, and gets them from what the page downloaded. It can reach nothing else. */
function serveFrom(parts) {
  self.fetch = async (url) => new Response(parts[String(url).split("/").at(-1)], { headers: { "Content-Type": "application/wasm" } });
  // Pyodide would only log this failure, and wait for ever.
  const { instantiateStreaming } = WebAssembly;
  WebAssembly.instantiateStreaming = (...given) =>
    instantiateStreaming(...given).catch((error) => {
      postMessage({ failed: error instanceof RangeError ? "memory" : "too-old" });
      throw error;
    });
}

/** An import cannot wait for a promise, and a worker may block. */
function fetchNow(url) {
  trouble = "download";
  const request = Object.assign(new XMLHttpRequest(), { responseType: "arraybuffer" });
  request.open("GET", url, false);
  request.send();
  if (request.status !== 200) throw new Error(`${url} gave status ${request.status}.`);
  pyodide.unpackArchive(request.response, "zip", { extractDir: sitePackages });
  trouble = null;
}

const importPart = (blob) => import(URL.createObjectURL(new Blob([blob], { type: "text/javascript" })));

async function start({ parts, later, mostMemory }) {
  capMemory(mostMemory);
  serveFrom(parts);
  const [{ loadPyodide }, runtime] = await Promise.all([parts["pyodide.mjs"], parts["pyodide.asm.mjs"]].map(importPart));
  pyodide = await loadPyodide({ indexURL: new URL(".", location.href).href, createPyodideModule: runtime.default });
  sitePackages = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["libraries.zip", "app.zip"]) {
    pyodide.unpackArchive(await parts[name].arrayBuffer(), "zip", { extractDir: sitePackages });
  }
  respond = pyodide.pyimport("webapp.in_browser").start(pyodide.toPy(Object.keys(later)), (name) => fetchNow(later[name]));
  postMessage({});
}

function answer({ method, path, query, type, body }) {
  pyodide.FS.writeFile(BODY, new Uint8Array(body), { canOwn: true });
  const result = respond(method, path, query, type, BODY, (share) => postMessage({ share }));
  const [status, mimetype, bytes] = result.toJs();
  result.destroy();
  pyodide.FS.unlink(BODY);
  if (trouble || status === OUT_OF_MEMORY) postMessage({ failed: trouble ?? "memory" });
  else postMessage({ status, type: mimetype, bytes, memory: pyodide._module.HEAP8.length }, [bytes.buffer]);
}

onmessage = async ({ data }) => {
  try {
    await (data.request ? answer(data.request) : start(data));
  } catch (error) {
    console.error(error);
    postMessage({ failed: trouble ?? (error.type === "MemoryError" || error.name === "RangeError" ? "memory" : "crash") });
  }
};
