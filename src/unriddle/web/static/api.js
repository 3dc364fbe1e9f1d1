// Calls the server; docs/reference/routes.md describes the routes.
import { h } from "./dom.js";
import { filesFor, filesOfStrategy, recall, remember } from "./shelf.js";

const POLL_MS = 200;
export const COMPILING = "Compiling the kernels. That happens once and can take a minute or two.";

const NEW_KEY = crypto.randomUUID();

/** Searches belong to this key. All tabs share it, and unlike a cookie it stays with this port. */
function ownKey() {
  if (!recall("key")) remember("key", NEW_KEY);
  return recall("key") ?? NEW_KEY;
}

/** A failure is thrown as an Error that has the keys of the server's answer, such as `kind`. */
async function call(route, options) {
  let response;
  try {
    response = await fetch(`/api/${route}`, { ...options, headers: { ...options.headers, "Unriddle-Key": ownKey() } });
  } catch {
    throw new Error("The server does not answer. Is `unriddle serve` still running?");
  }
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({ error: `The server answered with status ${response.status}.` }));
  throw Object.assign(new Error(answer.error), answer);
}

export const get = async (route, signal) => (await call(route, { signal })).json();

export async function post(route, fields = {}, signal = null) {
  const files = { ...filesFor(fields.game, fields.strategy, fields.weights), ...(!fields.game && filesOfStrategy(fields.strategy)) };
  const body = JSON.stringify(Object.keys(files).length ? { ...fields, files } : fields);
  return (await call(route, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal })).json();
}

let games;
export const catalogue = async () => (games ??= await get("games"));

/** Reports each state of a job, and gives the last. A poll that fails is reported with the state before, and tried again. */
export async function watch(id, signal, report) {
  for (let job; ; ) {
    const answer = await get(`jobs/${encodeURIComponent(id)}`, signal).catch((error) => error);
    const trouble = answer instanceof Error ? answer : null;
    if (trouble && (signal.aborted || trouble.kind === "request")) throw trouble;
    job = trouble ? job : answer;
    if (job) report(job, trouble);
    if (job && job.state !== "running") return job;
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
  }
}

/** A spinner that, while it is on the page, says so if the wait is for the compiler. */
export function waiting(text) {
  const element = h("p.waiting", text);
  const timer = setInterval(async () => {
    if (!element.isConnected) return clearInterval(timer);
    const status = await get("status").catch(() => null);
    element.textContent = status?.compiling ? COMPILING : text;
  }, 1500);
  return element;
}
