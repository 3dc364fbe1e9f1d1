// The searches on the server. Those that run are listed above every view.
import { link } from "./address.js";
import { COMPILING, get, post, watch } from "./api.js";
import { fill, h } from "./dom.js";
import { titleOf } from "./named.js";

const POLL_MS = 700;
let timer;
let shown;

export const searchLink = (job, text) => h("a", { href: link("solve", { game: job.game, job: job.id }) }, text);

/** A failure leaves the search in the list, from where it can be cancelled again. */
export const cancel = (id) => post(`jobs/${id}/cancel`).then(listSearches, () => null);

function entry(job) {
  const title = titleOf(job.game);
  const button = h("button.small", { "aria-label": `Cancel the search of ${title}`, "data-key": job.id, onclick: () => cancel(job.id) }, "Cancel");
  return h("li.line.spread", h("span.waiting", searchLink(job, `Searching ${title}`)), button);
}

/** Goes on by itself while any search runs, or may still be running. */
export async function listSearches() {
  const answer = await get("jobs").catch(() => null);
  const running = answer?.jobs.filter((job) => job.state === "running");
  const ids = running?.map((job) => job.id).join() ?? shown;
  if (running && ids !== shown) fill(document.getElementById("searches"), running.map(entry));
  shown = ids;
  clearTimeout(timer);
  if (shown) timer = setTimeout(listSearches, POLL_MS);
}

/** Gives the id. A search that ends at once never shows in the list. */
export async function startSearch(fields) {
  const { id } = await post("jobs", fields);
  setTimeout(listSearches, POLL_MS);
  return id;
}

/** Runs a search to its end, and meanwhile shows it in `element`. Gives the job, or null if it was cancelled before it had a strategy. */
export async function search(fields, element, signal) {
  const status = h("p.waiting", "Searching…");
  fill(element, status);
  const id = await startSearch(fields);
  fill(element, h(".line.spread", status, h("button.small", { onclick: () => cancel(id) }, "Cancel")));
  const job = await watch(id, signal, (now, trouble) => {
    status.textContent = trouble?.message ?? (now.compiling ? COMPILING : now.progress ? "Searching… Cancel keeps the best so far." : "Searching…");
  });
  fill(element, job.state === "cancelled" && !job.has_strategy && h("p.soft", "The search was cancelled before it found a strategy."));
  if (job.state === "failed") throw new Error(job.error.error);
  return job.has_strategy ? job : null;
}
