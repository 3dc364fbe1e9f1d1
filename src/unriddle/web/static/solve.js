// Starts a search, shows its bounds, and hands over the result. The job's id in the URL survives a reload.
import { link } from "./address.js";
import { catalogue, COMPILING, get } from "./api.js";
import { boundsChart } from "./bounds.js";
import { failureOf, gameOfResult, optionsInWords, titleOfResult, verdictOf, whatIsProved } from "./claims.js";
import { announce, fill, h, reveal } from "./dom.js";
import { downloads } from "./downloads.js";
import { titleOf } from "./named.js";
import { picker } from "./picker.js";
import { asWeighing, withPans } from "./plain.js";
import { lengthsOf, scoreFigures } from "./scores.js";
import { cancel, finishedSearches, startSearch, watchSearch } from "./searches.js";
import { describeTable, OPTIONS, solveForm, stakesCard, stakesFor } from "./solve-form.js";
import { parseSpec } from "./spec.js";
import { record, switchGame } from "./state.js";
import { empty, figures, heading, notices, number, problem } from "./widgets.js";

const LEAST_CHARTED_SECONDS = 0.3;
/** A smaller gap would be rounded to 0, which reads as a proof. */
const LEAST_GAP = 0.0001;
/** After a longer search the user may be reading something else, so the page stays where it is. */
const QUICK_SECONDS = 5;

function outcome(job, signal) {
  const { result } = job, game = gameOfResult(result);
  return [
    h(".line.spread", h("h2", titleOfResult(job)), h("a.button.primary", { href: link("tree", { game: job.game, job: job.id }) }, "Open the tree")),
    h("p", whatIsProved(job)),
    scoreFigures(result, game, { Opening: result.first && withPans(result.first) }),
    notices(result.notices),
    lengthsOf(result, game),
    downloads({ job: job.id }, job.game, result.notations, signal),
  ];
}

/** Weights may have any scale, so bounds under them are shown as an average or a percentage. Null for other bounds. */
function unitOf({ measure, weighted, weight }) {
  return (weighted && weight && { total: weight, misses: weight / 100 }[measure]) || null;
}

/** What the two bounds are about. */
function measureOf({ progress, options }) {
  const { measure, weighted } = progress, unit = unitOf(progress);
  const names = {
    total: unit ? "Weighted average" : weighted ? "Weighted total" : "Total",
    worst: "Worst case",
    cost: options.objective === "worst" ? "Cost at worst" : "Cost",
    misses: unit ? "Percent missed" : weighted ? "Weight missed" : "Secrets missed",
    risk: "Risk",
  };
  return names[measure];
}

function progressOf(job, trouble) {
  const { lower, upper, nodes, seconds } = job.progress ?? {};
  // For an accuracy, one cost of a wrong name is tried after another, and the bounds start afresh for each.
  const hasBounds = job.progress && job.state !== "failed" && !job.options.accuracy;
  const advice = upper == null ? "" : " Cancel keeps the best so far.";
  const unit = (hasBounds && unitOf(job.progress)) || 1, scaled = (bound) => (bound == null ? null : bound / unit);
  const gap = upper == null ? "–" : scaled(upper - lower);
  return [
    hasBounds && figures({ [`${measureOf(job)} at least`]: scaled(lower), "Best found": scaled(upper) ?? "–", Gap: gap > 0 && gap < LEAST_GAP ? `under ${LEAST_GAP}` : gap, Nodes: nodes }),
    hasBounds && seconds > LEAST_CHARTED_SECONDS && boundsChart(job.trace.map(([time, ...bounds]) => [time, ...bounds.map(scaled)]), job.seconds),
    job.state === "running" && h("p.waiting", job.compiling ? COMPILING : `Searching for ${number(Math.floor(job.seconds))} s.${advice}`),
    trouble && problem(trouble),
    job.state === "failed" && !doubtOfWeights(job) && problem(failureOf(job)),
  ];
}

const doubtOfWeights = (job) => job.error?.ambiguities?.find(({ place }) => job.options.weights?.startsWith(place.file));

/** A button for each way to read the weights. `choose` gets the option that goes after their name. */
function question({ cause, readings }, choose) {
  const buttons = readings.map(({ option, meaning }) => h("button.small", { onclick: () => choose(option) }, meaning));
  return [h("h2", "How should the weights be read?"), h("p", cause), h(".line", buttons)];
}

export async function solve(root, parameters, signal) {
  // A search is shown with its own game, whatever the link says. So are its options, until the user edits them.
  let { jobs } = await get("jobs", signal), id = parameters.get("job"), edited = parameters.get("edited");
  const opened = jobs.find((job) => job.id === id);
  const spec = opened?.game ?? parameters.get("game");
  const options = Object.fromEntries(OPTIONS.map((name) => [name, opened && !edited ? opened.options[name] : parameters.get(name)]));
  const save = (slight) => record("solve", { game: spec, ...options, edited, job: id }, slight);
  const table = await describeTable(spec, signal);
  const fields = solveForm(await catalogue(), options, table, () => {
    edited = id && "yes";
    save(true);
  });
  const output = h(".stack", empty("Two bounds, one answer", "The search lowers the best total that it has found, and raises the least that is possible. When they meet, the strategy is proved optimal."));
  const refusal = h(".stack"), earlier = h("section.card");
  const form = h("form.card", { onsubmit }, h("h2", "What to look for"), fields.elements, h("button.primary", { type: "submit" }, "Start the search"), refusal);
  const listEarlier = () => fill(earlier, finishedSearches(jobs.filter((job) => job.id !== id)));
  let following, starting = false;

  /** Gives the seconds that the search took, if it was seen to its end. */
  async function follow(given) {
    following?.abort();
    const own = AbortSignal.any([signal, (following = new AbortController()).signal]);
    const state = h(".line", h("button.small", { onclick: () => cancel(id) }, "Cancel")), progress = h(".stack"), result = h("section.card");
    const title = h("div", h("h2", `The search of ${titleOf(spec)}`), h("p.soft", optionsInWords(given)));
    fill(output, h("section.card", h(".line.spread", title, state), progress), result);
    const job = await watchSearch(id, own, (now, trouble) => fill(progress, progressOf(now, trouble))).catch((error) => error);
    if (own.aborted) return;
    if (job instanceof Error) return fill(output, problem(job));
    fill(state, verdictOf(job));
    announce(state.textContent);
    if (job.has_strategy) fill(result, outcome(job, signal));
    const doubt = doubtOfWeights(job);
    if (doubt) fill(result, question(doubt, (option) => {
      fields.set("weights", job.options.weights + option);
      form.requestSubmit();
    }));
    return job.seconds;
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (starting) return;
    starting = true;
    fill(refusal);
    const request = { ...fields.request(), ...stakesFor(spec, table) };
    if (parseSpec(spec).family === "coins") request.first &&= asWeighing(request.first);
    const started = await startSearch({ game: spec, ...request }).catch((error) => fill(refusal, problem(error)));
    starting = false;
    if (!started) return;
    [id, edited] = [started, null];
    save();
    if (signal.aborted) return;
    follow(request).then((seconds) => seconds < QUICK_SECONDS && reveal(output));
    reveal(output);
    ({ jobs } = await get("jobs", signal).catch(() => ({ jobs })));
    listEarlier();
  }

  root.append(
    heading("Solve", "Find the best strategy for a whole game, and prove that none is better."),
    await picker(spec, switchGame),
    h(".columns.aside", h(".stack", stakesCard(spec, table), form), h(".stack", output, earlier)),
  );
  listEarlier();
  if (opened) save(true);
  if (id) follow(opened?.options ?? {});
}
