// Runs Python in a Web Worker: the hub or the tasks, as the worker's name says.
import { boot } from "./runtime/boot.js";

const post = (...message) => postMessage(message);

function isRevoked(token) {
  const request = new XMLHttpRequest();
  try {
    request.open("GET", token, false);
    request.send();
    return false;
  } catch {
    return true;
  }
}

/** Each role gives the function that takes the page's messages. */
const ROLES = {
  hub(pyodide, version, records) {
    const hub = pyodide.pyimport("unriddle.web.hub").Hub(post, version, records);
    return (name, ...values) => hub[name](...values);
  },
  tasks(pyodide) {
    const say = (line) => post("said", line, pyodide._module.HEAPU8.length);
    const perform = pyodide.pyimport("unriddle.web.web_worker").serving(say);
    return (line, token) => perform(line, () => isRevoked(token));
  },
};

async function start(values) {
  const pyodide = await boot({ onProgress: (loaded, total) => post("loading", loaded, total) });
  const take = ROLES[self.name](pyodide, ...values);
  post("booted");
  return take;
}

// The first message has the role's arguments. Later ones wait for Python, in their order.
let started;
self.onmessage = async ({ data }) => {
  try {
    if (started) (await started)(...data);
    else {
      started = start(data);
      await started;
    }
  } catch (error) {
    console.error(error);
    post("failed", String(error.message).trim().split("\n").at(-1));
  }
};
