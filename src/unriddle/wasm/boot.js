// Starts Python with unriddle from the folder of this file, in Node or in a module Web Worker.
import { loadPyodide } from "./pyodide/pyodide.mjs";

const files = globalThis.process?.versions?.node ? await import("node:fs") : null;
const address = (name) => new URL(name, import.meta.url);

async function download(name) {
  if (files) return new Uint8Array(files.readFileSync(address(name)));
  const response = await fetch(address(name));
  if (!response.ok) throw new Error(`${name} could not be loaded (${response.status}).`);
  return new Uint8Array(await response.arrayBuffer());
}

// Python asks for a pack in the middle of an import, which cannot wait for a promise.
function downloadNow(name) {
  if (files) return new Uint8Array(files.readFileSync(address(name)));
  const request = new XMLHttpRequest();
  request.open("GET", address(name), false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${name} could not be loaded (${request.status}).`);
  return new Uint8Array(request.response);
}

// Pyodide fetches its own files and reports no progress, so `fetch` counts the bytes while `load` runs.
async function counting(onBytes, load) {
  const plain = globalThis.fetch;
  const count = async (reader) => {
    for (let part = await reader.read(); !part.done; part = await reader.read()) onBytes(part.value.length);
  };
  globalThis.fetch = async (...request) => {
    const response = await plain(...request);
    count(response.clone().body.getReader()).catch(() => {}); // the response's own reader gets the error too
    return response;
  };
  try {
    return await load();
  } finally {
    globalThis.fetch = plain;
  }
}

/** Resolves to the Pyodide interpreter. `onProgress(loaded, total)` counts the bytes of the first download. */
export async function boot({ onProgress = () => {} } = {}) {
  const manifest = JSON.parse(new TextDecoder().decode(await download("manifest.json")));
  const total = Object.values(manifest.first).reduce((sum, size) => sum + size);
  const packs = Object.keys(manifest.first).filter((name) => name.startsWith("packs/"));
  let loaded = 0;
  const onBytes = (bytes) => {
    loaded = Math.min(loaded + bytes, total);
    onProgress(loaded, total);
  };
  const indexURL = files ? files.realpathSync(address("pyodide")) : address("pyodide/").href;
  const [pyodide, ...archives] = await counting(onBytes, () =>
    Promise.all([loadPyodide({ indexURL }), ...packs.map(download)]),
  );
  onBytes(total);
  // The other packs are unpacked when Python first needs them.
  const held = new Map(packs.map((name, place) => [name, archives[place]]));
  const take = (name) => {
    const archive = held.get(name) ?? downloadNow(name);
    held.delete(name);
    return archive;
  };
  const extractDir = pyodide.runPython("import sys; sys.path[-1]");
  for (const name of ["packs/lazy-loader.zip", "packs/unriddle.zip"]) {
    pyodide.unpackArchive(take(name), "zip", { extractDir });
  }
  pyodide.pyimport("unriddle.packs").serve(JSON.stringify(manifest.holders), take);
  return pyodide;
}
