// Runs inside.py in Pyodide, with the build's working folder, which is the current one, mounted at /mounted.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const { loadPyodide } = await import(pathToFileURL(resolve("pyodide/pyodide.mjs")));
// The same sources then give the same files, and compiled code is smaller without the columns that tracebacks point at.
const env = { PYTHONHASHSEED: "0", PYTHONNODEBUGRANGES: "1" };
const pyodide = await loadPyodide({ indexURL: resolve("pyodide"), env });
pyodide.mountNodeFS("/mounted", resolve("."));
try {
  pyodide.runPython(readFileSync(new URL("inside.py", import.meta.url), "utf8"));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
