// Carries a request to Python in Web Workers: the hub (hub.py), and the workers that it asks for (web_worker.py).
import { keepOffline } from "./offline.js";
import { recallInTab, rememberInTab } from "./shelf.js";
import { showDownload, showFailure, showReady, showStart } from "./status.js";

const BUILD = import.meta.url;
const requests = new Map();
const workers = new Map();
let lastRequest = 0;
let isSearching = false;
let hub;

/** `booted` settles when Python is ready. `hear` gets the later messages, and `died` is called if the thread fails. */
function thread(role, settings, hear, died) {
  const worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module", name: role });
  const booted = new Promise((resolve, reject) => {
    function fail(reason) {
      reject(new Error(reason));
      died();
    }
    const own = { booted: resolve, failed: fail, loading: settings.onProgress ?? (() => {}) };
    worker.onmessage = ({ data: [name, ...values] }) => (own[name] ?? hear[name])(...values);
    worker.onerror = (event) => fail(event.message ?? "A file could not be loaded.");
  });
  worker.postMessage(settings.values ?? []);
  return { worker, booted };
}

const tellHub = (...message) => hub.worker.postMessage(message);

function startWorker(number, onProgress) {
  const said = (line, memory) => tellHub("said", number, line, memory);
  const started = thread("tasks", { onProgress }, { said }, () => tellHub("died", number));
  started.booted.catch(() => null); // the hub hears of it
  workers.set(number, started);
  return started;
}

/** A busy worker reads no messages, but it can see whether a blob's URL still loads. So revoking that stops it. */
const stop = (number) => URL.revokeObjectURL(workers.get(number)?.token ?? "");

const FROM_HUB = {
  start: (number) => workers.has(number) || startWorker(number),
  send(number, line) {
    const one = workers.get(number);
    if (!one) return;
    stop(number);
    one.token = URL.createObjectURL(new Blob());
    one.worker.postMessage([line, one.token]);
  },
  stop,
  kill(number) {
    stop(number);
    workers.get(number)?.worker.terminate();
    workers.delete(number);
  },
  answer(number, isOk, text) {
    requests.get(number)?.resolve([isOk, JSON.parse(text)]);
    requests.delete(number);
  },
  record(records, isRunning) {
    rememberInTab("searches", { build: BUILD, records });
    isSearching = isRunning;
  },
};

const failure = (reason) => new Error(`The solver cannot run. Reload the page, or try a newer browser. (${reason})`);

function hubDied() {
  const error = failure("It has stopped.");
  for (const { reject } of requests.values()) reject(error);
  hub.error = error;
}

/** The first worker starts beside the hub, before the hub can ask for it. */
async function start() {
  try {
    const isKept = await keepOffline(showDownload);
    showStart();
    const kept = recallInTab("searches");
    const values = [document.documentElement.dataset.version, kept?.build === BUILD ? kept.records : "[]"];
    const first = startWorker(0, (loaded, total) => isKept || (loaded < total ? showDownload(loaded, total) : showStart()));
    hub = thread("hub", { values }, FROM_HUB, hubDied);
    await Promise.all([hub.booted, first.booted]);
    showReady();
  } catch (error) {
    showFailure(failure(error.message));
    throw failure(error.message);
  }
}

const started = start();
started.catch(() => null); // each request reports it
addEventListener("beforeunload", (event) => isSearching && event.preventDefault());

/** Gives whether the request succeeded, and the answer. Only a POST has a `body`. */
export async function send(method, route, body, signal) {
  await started;
  signal?.throwIfAborted();
  if (hub.error) throw hub.error;
  const number = ++lastRequest;
  function abandon() {
    requests.get(number)?.reject(signal.reason);
    requests.delete(number);
    tellHub("abandon", number);
  }
  signal?.addEventListener("abort", abandon);
  try {
    return await new Promise((resolve, reject) => {
      requests.set(number, { resolve, reject });
      tellHub("request", number, method, route, body ?? "{}");
    });
  } finally {
    signal?.removeEventListener("abort", abandon);
  }
}
