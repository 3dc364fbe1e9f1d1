// Runs Python under Node, for the build and the tests: node run.mjs LOADER CODE [FOLDER...]
// LOADER is a runtime's boot.js, or Pyodide's own pyodide.mjs. The folders appear in Python as /host/0, /host/1...
import { readSync, writeSync } from "node:fs";
import { pathToFileURL } from "node:url";

// Writes a line to the parent process, and waits for one byte from it.
function ask(line) {
  writeSync(1, `${line}\n`);
  for (;;) {
    try {
      return readSync(0, new Uint8Array(1));
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
    }
  }
}

const [loader, code, ...folders] = process.argv.slice(2);
const { boot, loadPyodide } = await import(pathToFileURL(loader));
const pyodide = await (boot ?? loadPyodide)();
for (const [number, folder] of folders.entries()) pyodide.mountNodeFS(`/host/${number}`, folder);
pyodide.registerJsModule("parent_process", { ask });
try {
  pyodide.runPython(code);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
