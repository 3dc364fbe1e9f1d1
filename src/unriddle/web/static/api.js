// Calls the server; docs/reference/routes.md describes the routes.
import { h } from "./dom.js";
import { filesFor, filesOfStrategy } from "./shelf.js";
import { send } from "./transport.js";

const POLL_MS = 200;
export const COMPILING = "Compiling the kernels. That happens once and can take a minute or two.";

/** A failure is thrown as an Error that has the keys of the server's answer, such as `kind`. */
async function call(method, route, body, signal) {
  const [isOk, answer] = await send(method, route, body, signal);
  if (isOk) return answer;
  throw Object.assign(new Error(answer.error), answer);
}

export const get = (route, signal) => call("GET", route, null, signal);

export async function post(route, fields = {}, signal = null) {
  const files = { ...filesFor(fields.game, fields.earlier, fields.strategy, fields.weights), ...(!fields.game && filesOfStrategy(fields.strategy)) };
  const body = JSON.stringify(Object.keys(files).length ? { ...fields, files } : fields);
  return call("POST", route, body, signal);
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
