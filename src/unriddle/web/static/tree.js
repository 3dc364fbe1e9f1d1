// The tree view: one strategy, or two side by side. In the URL the keys of the second end in 2.
import { get, post, waiting } from "./api.js";
import { optionsInWords, titleOfResult, verdictOf, whatIsProved } from "./claims.js";
import { fill, h } from "./dom.js";
import { titleOf } from "./named.js";
import { opener } from "./opener.js";
import { gameInFile, offerGame } from "./own-game.js";
import { pane } from "./pane.js";
import { inWords } from "./pieces.js";
import { repair } from "./repair.js";
import { comparison } from "./scores.js";
import { dismiss, showSearch } from "./searches.js";
import { fileName } from "./shelf.js";
import { change, current, go, linkTo, record, switchGame } from "./state.js";
import { heading, problem } from "./widgets.js";

const KEYS = ["job", "strategy", "rules", "at"];
const SUFFIXES = ["", "2"];

const sourceOf = (slot) => (slot.job ? { job: slot.job } : { strategy: slot.strategy, game: slot.rules });
const redraw = () => go("tree", current());

/** Gives the slot's `job`, if it is a search, and its tree as `data` or else an `error`. */
async function load(slot, spec, signal) {
  const attempt = (tried) => post("tree", sourceOf(tried), signal).then((data) => ({ data }), (error) => ({ error }));
  if (slot.job) {
    const job = await get(`jobs/${encodeURIComponent(slot.job)}`, signal).catch((error) => error);
    if (job instanceof Error) return { error: job };
    if (!job.has_strategy) return { job };
    dismiss(job.id);
    return { job, ...(await attempt(slot)) };
  }
  const first = await attempt(slot);
  if (first.data || slot.rules || first.error.missing) return first;
  // A file that does not open by itself may be for the game that is chosen here.
  const second = await attempt({ ...slot, rules: spec });
  if (second.error) return first;
  slot.rules = spec;
  return second;
}

/** A search that has no tree yet, or never will. */
function building({ job, error }, close, signal) {
  const status = h(".stack", error && problem(error));
  const isRunning = job?.state === "running";
  const title = isRunning ? `Building a tree for ${titleOf(job.game)}` : "No tree was built";
  function failed(failure) {
    const wasHasty = job.error?.kind === "not-found";
    fill(status, problem(failure), wasHasty && h("a", { href: linkTo("solve", job.game) }, "Solve can search for longer."));
  }
  if (isRunning) showSearch(job.id, status, signal).then(() => signal.aborted || redraw(), () => signal.aborted || redraw());
  else if (!error) showSearch(job.id, status, signal).catch(failed);
  return h("section.card", h(".line.spread", h("h2", title), !isRunning && h("button.icon", { "aria-label": "Close the search", onclick: close }, "×")), status);
}

export async function tree(root, parameters, signal) {
  const spec = parameters.get("game");
  let secret = parameters.get("secret") ?? "", method = parameters.get("method");
  const wanted = SUFFIXES.map((suffix) => Object.fromEntries(KEYS.map((key) => [key, parameters.get(key + suffix)]))).filter((slot) => slot.job || slot.strategy);
  const values = (slots, game = spec) => ({ game, ...Object.fromEntries(slots.flatMap((slot, index) => KEYS.map((key) => [key + SUFFIXES[index], slot[key]]))), secret, method });
  const closer = (slot) => () => go("tree", values(wanted.filter((other) => other !== slot)));

  const body = h(".stack", wanted.length > 0 && waiting("Verifying the strategy…"));
  root.append(heading("Tree", "A whole strategy at a glance. Each box is a move, as tall as the share of the game that reaches it."), body);

  const loaded = await Promise.all(wanted.map(async (slot) => ({ slot, ...(await load(slot, spec, signal)) })));
  if (signal.aborted) return;
  const opened = loaded.filter(({ data }) => data);
  const gameOf = ({ slot, job, data }) => job?.game ?? slot.rules ?? gameInFile(data);

  const panes = opened.map((one) => pane(sourceOf(one.slot), one.data, {
    title: one.job ? titleOfResult(one.job) : fileName(one.slot.strategy),
    origin: one.job && [h(".line", verdictOf(one.job), h("span.soft", optionsInWords(one.job.options))), h("p.soft", whatIsProved(one.job))],
    offer: offerGame(gameOf(one), one.data, redraw),
    spec: gameOf(one) ?? one.data.game,
    start: one.slot.at,
    signal,
    close: closer(one.slot),
    moved(node) {
      one.slot.at = node || null;
      change(values(wanted), true);
    },
  }));

  const input = h("input", { value: secret, autocapitalize: "off", spellcheck: "false", placeholder: `such as ${opened[0] && inWords(opened[0].data.description, opened[0].data.example)}` });
  const follow = () => panes.forEach((one) => one.follow(secret));
  function onsubmit(event) {
    event.preventDefault();
    secret = input.value.trim();
    change(values(wanted), true);
    follow();
  }

  function mend(one, index) {
    if (one.data) return null;
    if (one.slot.job) return building(one, closer(one.slot), signal);
    const retry = (changes) => go("tree", values(wanted.with(index, { ...one.slot, ...changes }), changes.rules));
    return repair(one.slot, one.error, spec, retry, closer(one.slot));
  }

  /** A search may start after the user has left, and is then only recorded. */
  const open = (slot) => (signal.aborted ? record : go)("tree", values([...opened.map((one) => one.slot), slot]));

  /** The first strategy stays open while the game of the second is chosen. */
  function chooseBeside(game) {
    change({ beside: game }, true);
    showOpener(game);
  }

  function chooseMethod(name) {
    method = name;
    change({ method }, true);
  }

  const adder = h(".stack");
  async function showOpener(game) {
    const title = panes.length ? "Open a strategy beside it" : "Open a strategy";
    fill(adder, await opener({ title, spec: game, chooseGame: panes.length ? chooseBeside : switchGame, method, chooseMethod, open }));
  }

  const hasRoom = panes.length < 2 && loaded.every(({ slot, job, data }) => data || (slot.job && job?.state !== "running"));
  if (hasRoom) await showOpener(panes.length ? (parameters.get("beside") ?? gameOf(opened[0]) ?? spec) : spec);
  const compare = hasRoom && h("button.compare", { onclick: () => adder.querySelector(".primary:not([type=submit])").focus() }, "Compare with another");
  fill(
    body,
    await Promise.all(loaded.map(mend)),
    panes.length > 0 && [
      h("form.line.follow", { onsubmit }, h("label.line.grow.typed", h("span.label", "Secret"), input), h("button", { type: "submit" }, "Follow"), compare),
      panes.length > 1 && h("p.notice.comparison", comparison(opened[0].data, opened[1].data)),
      h(panes.length > 1 ? ".columns" : ".stack", panes.map((one) => one.element)),
    ],
    adder,
  );
  follow();
}
