// Starts a search, shows its bounds, and hands over the result. The job's id in the URL survives a reload.
import { link } from "./address.js";
import { catalogue, COMPILING, get, watch } from "./api.js";
import { boundsChart } from "./bounds.js";
import { announce, fill, h } from "./dom.js";
import { downloads } from "./downloads.js";
import { titleOf } from "./named.js";
import { picker } from "./picker.js";
import { cancel, searchLink, startSearch } from "./searches.js";
import { keep, withoutHashes } from "./shelf.js";
import { record, switchGame } from "./state.js";
import { empty, field, figures, heading, histogram, notices, number, problem, proof, select, tick, upload } from "./widgets.js";
import { amount, qualified } from "./wording.js";

const NUMBERS = ["max_guesses", "time_limit", "branching", "depth"];
const OPTIONS = ["objective", "method", "goal", "first", "consistent", "weights", "heuristic", ...NUMBERS];

/** Gives the fields of the form, which write to `options`, and a function that sets the weights. */
function controls({ objectives, methods, heuristics }, options) {
  const write = (name) => ({ target }) => {
    options[name] = target.type === "checkbox" ? (target.checked ? "yes" : "") : target.value.trim();
    phases.hidden = options.method !== "two-phase";
  };
  const choice = (name, values, usual) => select({ "": usual, ...Object.fromEntries(values.filter((value) => value !== usual).map((value) => [value, value])) }, options[name] ?? "", write(name));
  const text = (name, placeholder, more) => h("input", { value: options[name], placeholder, oninput: write(name), ...more });
  const whole = { type: "number", min: 1 };
  const phases = h(".fields", { hidden: options.method !== "two-phase" }, field("Heuristic", choice("heuristic", heuristics, "entropy")), field("Branching", text("branching", "32", whole)), field("Depth", text("depth", "all", whole)));
  const weights = h(".line");
  function weigh(name) {
    options.weights = name;
    fill(weights, name && [h("code", withoutHashes(name)), h("button.icon", { "aria-label": "Remove the weights", onclick: () => weigh("") }, "×")]);
  }
  weigh(options.weights);
  const fields = [
    h(
      ".fields.pairs",
      field("Objective", choice("objective", objectives, "the usual")),
      field("Method", choice("method", methods, "exact")),
      field("Goal", choice("goal", ["reveal", "determine"], "the usual")),
      field("First guess", text("first", "any")),
      field("Most guesses", text("max_guesses", "no limit", whole)),
      field("Seconds", text("time_limit", "no limit", { type: "number", min: 0, step: "any" })),
    ),
    phases,
    tick("Guess only what could be the secret", h("input", { type: "checkbox", checked: !!options.consistent, onchange: write("consistent") })),
    h(".line", upload("Upload weights", (content, name) => weigh(keep(name, content))), weights),
  ];
  return { fields, weigh };
}

function request(options) {
  const given = Object.entries(options).filter(([name, value]) => value && (options.method === "two-phase" || !["heuristic", "branching", "depth"].includes(name)));
  return Object.fromEntries(given.map(([name, value]) => [name, NUMBERS.includes(name) ? +value : name === "consistent" || value]));
}

function outcome(job, signal) {
  const { result } = job;
  return [
    h(".line.spread", h("h2", "The strategy"), h("a.button.primary", { href: link("tree", { game: job.game, job: job.id }) }, "Open the tree")),
    figures({ "Cost on average": amount(result.cost), [result.weighted ? "Weighted total" : "Total"]: result.total, [result.weighted ? "Weighted average" : "Average"]: result.average, "At worst": result.worst, Opening: result.first }),
    result.distribution && histogram(result.distribution),
    notices(result.notices),
    downloads({ job: job.id }, job.game, result.notations, signal),
  ];
}

function progressOf(job, trouble) {
  const { lower, upper, nodes, measure } = job.progress ?? {};
  const worst = measure === "worst";
  const total = measure === "risk" ? "Risk" : job.progress?.weighted ? "Weighted total" : "Total";
  return [
    job.progress && figures({ [worst ? "Worst case at least" : `${total} at least`]: lower, "Best found": upper ?? "–", Gap: upper == null ? "–" : upper - lower, Nodes: nodes }),
    boundsChart(job.trace, job.seconds),
    job.state === "running" && h("p.waiting", job.compiling ? COMPILING : `Searching for ${number(Math.floor(job.seconds))} s. Cancel keeps the best so far.`),
    trouble && problem(trouble),
    job.state === "failed" && !doubtOfWeights(job) && problem({ message: job.error.error }),
  ];
}

const doubtOfWeights = (job) => job.error?.ambiguities?.find(({ place }) => job.options.weights?.startsWith(place.file));

/** A button for each way to read the weights. `choose` gets the option that goes after their name. */
function question({ cause, readings }, choose) {
  const buttons = readings.map(({ option, meaning }) => h("button.small", { onclick: () => choose(option) }, meaning));
  return [h("h2", "How should the weights be read?"), h("p", cause), h(".line", buttons)];
}

export async function solve(root, parameters, signal) {
  // A search is shown with its own game and options, whatever the link says.
  const { jobs } = await get("jobs", signal), opened = jobs.find(({ id }) => id === parameters.get("job"));
  const spec = opened?.game ?? parameters.get("game");
  const options = Object.fromEntries(OPTIONS.map((name) => [name, opened ? (opened.options[name] ?? null) : parameters.get(name)]));
  const start = h("button.primary", { type: "submit" }, "Start the search");
  const output = h(".stack", empty("Two bounds, one answer", "The search lowers the best total that it has found, and raises the least that is possible. When they meet, the strategy is proved optimal."));
  const refusal = h(".stack");
  const { fields, weigh } = controls(await catalogue(), options);
  const form = h("form.card", { onsubmit }, h("h2", "What to look for"), fields, start, refusal);
  let following, starting = false;

  async function follow(id, { first, consistent, max_guesses }) {
    following?.abort();
    const own = AbortSignal.any([signal, (following = new AbortController()).signal]);
    const claim = first || consistent || max_guesses ? "Proved optimal under its options" : "Proved optimal";
    const state = h(".line", h("button.small", { onclick: () => cancel(id) }, "Cancel")), progress = h(".stack"), result = h("section.card");
    fill(output, h("section.card", h(".line.spread", h("h2", `The search of ${titleOf(spec)}`), state), progress), result);
    const job = await watch(id, own, (now, trouble) => fill(progress, progressOf(now, trouble))).catch((error) => error);
    if (own.aborted) return;
    if (job instanceof Error) return fill(output, problem(job));
    const badge = job.has_strategy ? proof(job.result.optimal, qualified(job.result, claim), job.state === "cancelled" ? "Cancelled: the best so far, not proved optimal" : "Not proved optimal") : h("span.badge.bad", job.state === "failed" ? "Failed" : "Cancelled");
    fill(state, badge);
    announce(badge.textContent);
    if (job.has_strategy) fill(result, outcome(job, signal));
    const doubt = doubtOfWeights(job);
    if (doubt) fill(result, question(doubt, (option) => {
      weigh(job.options.weights + option);
      form.requestSubmit();
    }));
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (starting) return;
    starting = true;
    fill(refusal);
    const id = await startSearch({ game: spec, ...request(options) }).catch((error) => fill(refusal, problem(error)));
    starting = false;
    if (!id || signal.aborted) return;
    record("solve", { game: spec, ...options, job: id });
    follow(id, options);
  }

  const finished = jobs.filter((job) => job.has_strategy && job !== opened).toReversed();
  const earlier = finished.length > 0 && h("section.card", h("h3", "Finished searches"), h("ul.stack.tight", finished.map((job) => h("li", searchLink(job, titleOf(job.game))))));
  root.append(
    heading("Solve", "Find the best strategy for a whole game, and prove that none is better."),
    await picker(spec, switchGame),
    h(".columns.aside", form, h(".stack", output, earlier)),
  );
  if (opened) record("solve", { game: spec, ...options, job: opened.id }, true);
  if (parameters.has("job")) follow(parameters.get("job"), options);
}
