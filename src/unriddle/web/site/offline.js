// The page's side of the service worker, which keeps the site's files for use offline.
import { showOffline } from "./status.js";

const BUILD = new URL("./", import.meta.url).href;
const SENTENCES = {
  whole: "It works offline.",
  partly: "It works offline, but for rarer files and games, which load when they are first used.",
  never: "It cannot be kept for use offline: that takes HTTPS, free space and a window that is not private.",
};

/** Rejects if the service worker cannot be installed. */
async function install(container) {
  const { installing } = await container.register("service-worker.js");
  await new Promise((resolve, reject) => {
    installing?.addEventListener("statechange", () => installing.state === "redundant" && reject());
    container.addEventListener("controllerchange", resolve);
    container.ready.then(({ active }) => active.postMessage("claim"));
  });
}

/** Waits until the files of the first download are kept, and gives whether they are. The others follow by themselves. */
export async function keepOffline(onProgress) {
  const container = navigator.serviceWorker;
  try {
    // While this lock is held, a newer build leaves the files of this one alone.
    navigator.locks.request(`unriddle ${BUILD}`, { mode: "shared" }, () => new Promise(() => {})).catch(() => null);
    container.onmessage = ({ data }) => (data.kept ? showOffline(SENTENCES[data.kept]) : container.controller || onProgress(data.loaded, data.total));
    if (container.controller) container.ready.then((registration) => registration.update()).catch(() => null);
    else await install(container);
    container.controller.postMessage(navigator.connection?.saveData ? "tidy" : "complete");
    return true;
  } catch {
    showOffline(SENTENCES.never);
    return false;
  }
}
