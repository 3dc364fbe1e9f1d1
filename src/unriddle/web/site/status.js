// What only the static site has to say: how far it has loaded, and whether it works offline.
import { fill, h } from "./dom.js";

const text = h("p", "Loading the solver…");
const bar = h("progress", { "aria-label": "Loading the solver" });
const loading = h(".card.loading", text, bar);
const offline = h("span");
const licences = h("a", { href: "licences.txt" }, "Licences");
document.body.append(h("footer.soft", "Everything runs on this device, and no file of yours leaves it. ", offline, " ", licences), loading);

export function showDownload(loaded, total) {
  text.textContent = `Downloading the solver, which happens once: ${Math.floor((100 * loaded) / total)}%`;
  bar.value = loaded / total;
}

export function showStart() {
  text.textContent = "Starting the solver…";
  bar.removeAttribute("value");
}

export const showReady = () => loading.remove();
export const showFailure = (error) => fill(loading, h("p.notice.bad", { role: "alert" }, error.message));

export function showOffline(sentence) {
  offline.textContent = sentence;
}
