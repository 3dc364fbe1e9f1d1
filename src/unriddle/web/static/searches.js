// The searches on the server. Those that run are listed above every view, and so are those that ended unwatched.
import { link } from "./address.js";
import { COMPILING, get, post, watch } from "./api.js";
import { failureOf, optionsInWords } from "./claims.js";
import { fill, h } from "./dom.js";
import { titleOf } from "./named.js";
import { recallInTab, rememberInTab } from "./shelf.js";
import { proof } from "./widgets.js";

const POLL_MS = 700;
/** The ids of the searches whose end this tab has yet to show. */
const awaited = new Set(recallInTab("awaited searches"));
/** The ids that a view is showing, once for each view. */
const watched = [];
let timer;
let shown;
let isPolling = false;

function setAwaited(id, isAwaited) {
  awaited[isAwaited ? "add" : "delete"](id);
  rememberInTab("awaited searches", [...awaited]);
}

export function dismiss(id) {
  setAwaited(id, false);
  listSearches();
}

function searchLink(job, prefix = "") {
  const href = link("solve", { game: job.game, job: job.id });
  const words = [titleOf(job.game), optionsInWords(job.options)];
  return h("a", { href }, prefix, words.filter(Boolean).join(": "));
}

const badgeOf = (job) =>
  job.has_strategy
    ? proof(job.optimal, "Proved", "Not proved")
    : h("span.badge.bad", "Failed");

/** A failure leaves the search in the list, from where it can be cancelled again. */
export const cancel = (id) =>
  post(`jobs/${id}/cancel`).then(listSearches, () => null);

function entry(job) {
  const isRunning = job.state === "running";
  const action = isRunning ? "Cancel" : "Dismiss";
  const attributes = {
    "aria-label": `${action} the search of ${titleOf(job.game)}`,
    "data-key": job.id,
    onclick: () => (isRunning ? cancel : dismiss)(job.id),
  };
  const text = isRunning
    ? h("span.waiting", searchLink(job, "Searching "))
    : h("span.line", searchLink(job, "Finished: "), badgeOf(job));
  return h("li.line.spread", text, h("button.small", attributes, action));
}

function isListed({ id, state, has_strategy }) {
  if (state === "running") return true;
  const hasNews = has_strategy || state === "failed";
  return hasNews && awaited.has(id) && !watched.includes(id);
}

/** Goes on by itself while any search runs, or may still be running. */
export async function listSearches() {
  const answer = await get("jobs").catch(() => null);
  if (answer) {
    const listed = answer.jobs.filter(isListed);
    const states = listed.map((job) => job.id + job.state).join();
    const list = document.getElementById("searches");
    if (states !== shown) fill(list, listed.map(entry));
    shown = states;
    isPolling = listed.some((job) => job.state === "running");
  }
  clearTimeout(timer);
  if (isPolling) timer = setTimeout(listSearches, POLL_MS);
}

export function finishedSearches(jobs) {
  const finished = jobs.filter((job) => job.has_strategy).toReversed();
  if (!finished.length) return null;
  const item = (job) => h("li.line.spread", searchLink(job), badgeOf(job));
  return [h("h3", "Finished searches"), h("ul.stack.tight", finished.map(item))];
}

/** Gives the id. A search that ends at once never shows in the list. */
export async function startSearch(fields) {
  const { id } = await post("jobs", fields);
  setAwaited(id, true);
  setTimeout(listSearches, POLL_MS);
  return id;
}

/** As `watch`, for a view that shows how the search ends. */
export async function watchSearch(id, signal, report) {
  watched.push(id);
  try {
    const job = await watch(id, signal, report);
    setAwaited(id, false);
    return job;
  } finally {
    watched.splice(watched.indexOf(id), 1);
    listSearches();
  }
}

/** Shows a search in `element` until it ends. Gives the job, or null if it was cancelled before it had a strategy. */
export async function showSearch(id, element, signal) {
  const status = h("p.waiting", "Searching…");
  const button = h("button.small", { onclick: () => cancel(id) }, "Cancel");
  fill(element, h(".line.spread", status, button));
  const job = await watchSearch(id, signal, (now, trouble) => {
    const hasBest = now.progress?.upper != null;
    const advice = hasBest ? " Cancel keeps the best so far." : "";
    status.textContent =
      trouble?.message ?? (now.compiling ? COMPILING : `Searching…${advice}`);
  });
  const isEmpty = job.state === "cancelled" && !job.has_strategy;
  const regret = "The search was cancelled before it found a strategy.";
  fill(element, isEmpty && h("p.soft", regret));
  if (job.state === "failed") throw failureOf(job);
  return job.has_strategy ? job : null;
}
