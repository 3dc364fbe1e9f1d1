// The tree view: one strategy, or two side by side. In the URL the keys of the second end in 2.
import { post, waiting } from "./api.js";
import { fill, h } from "./dom.js";
import { opener } from "./opener.js";
import { pane } from "./pane.js";
import { repair } from "./repair.js";
import { fileName } from "./shelf.js";
import { go, record } from "./state.js";
import { heading, number, problem } from "./widgets.js";

const KEYS = ["job", "strategy", "rules", "title", "at"];
const SUFFIXES = ["", "2"];

/** Totals under different weights say nothing of each other, so then every secret is counted once. */
function comparison([left, right]) {
  if (!right) return null;
  const notice = (text) => h("p.notice.comparison", text);
  if (left.secrets_digest !== right.secrets_digest) return notice("These strategies are for games with different secrets, so they are not compared.");
  if (left.goal !== right.goal) return notice("Only one of these strategies has to guess the secret itself, so they are not compared.");
  const difference = (value) => (value ? `${number(Math.abs(value))} ${value > 0 ? "more" : "less"}` : "the same");
  const worst = `worst case is ${difference(right.worst - left.worst)}`;
  if (left.total == null || right.total == null) return notice(`Against the first, the second strategy's ${worst}.`);
  const isAlike = left.weights_digest === right.weights_digest;
  const total = (one) => (isAlike ? one.total : Object.entries(one.distribution).reduce((sum, [length, secrets]) => sum + length * secrets, 0));
  const caveat = isAlike ? "" : " Their weights differ, so here every secret counts once.";
  return notice(`Against the first, the second strategy's ${isAlike && left.weighted ? "weighted " : ""}total is ${difference(total(right) - total(left))}, and its ${worst}.${caveat}`);
}

export async function tree(root, parameters, signal) {
  const spec = parameters.get("game");
  let secret = parameters.get("secret") ?? "";
  const wanted = SUFFIXES.map((suffix) => Object.fromEntries(KEYS.map((key) => [key, parameters.get(key + suffix)]))).filter((slot) => slot.job || slot.strategy);
  const values = (slots, game = spec) => ({ game, ...Object.fromEntries(slots.flatMap((slot, index) => KEYS.map((key) => [key + SUFFIXES[index], slot[key]]))), secret });
  const sourceOf = (slot) => (slot.job ? { job: slot.job } : { strategy: slot.strategy, game: slot.rules });

  const body = h(".stack", waiting("Verifying the strategy…"));
  root.append(heading("Tree", "A whole strategy at a glance. Each box is a move, as tall as the candidates that reach it."), body);

  /** A file that does not open by itself may be for the game that is chosen here. */
  async function load(slot) {
    const attempt = (tried) => post("tree", sourceOf(tried), signal).catch((error) => error);
    const first = await attempt(slot);
    if (!(first instanceof Error) || slot.job || slot.rules || first.missing) return first;
    const second = await attempt({ ...slot, rules: spec });
    if (second instanceof Error) return first;
    slot.rules = spec;
    return second;
  }

  const results = await Promise.all(wanted.map(load));
  const failures = results.filter((result) => result instanceof Error);
  const trees = results.filter((result) => !failures.includes(result));
  const slots = wanted.filter((_, index) => trees.includes(results[index]));

  const panes = slots.map((slot, index) => pane(sourceOf(slot), trees[index], {
    title: slot.job ? (slot.title ?? "Solved strategy") : fileName(slot.strategy),
    start: slot.at,
    signal,
    close: () => go("tree", values(wanted.filter((other) => other !== slot))),
    moved(node) {
      slot.at = node || null;
      record("tree", values(wanted), true);
    },
  }));

  const input = h("input", { value: secret, autocapitalize: "off", spellcheck: "false", placeholder: `such as ${trees[0]?.example}` });
  const follow = () => panes.forEach((one) => one.follow(secret));
  function onsubmit(event) {
    event.preventDefault();
    secret = input.value.trim();
    record("tree", values(wanted), true);
    follow();
  }

  const open = (slot, game) => go("tree", values([...slots, slot], game));
  const mend = (slot, index) => failures.includes(results[index]) && (slot.job ? problem(results[index]) : repair(
    slot, results[index], spec,
    (changes) => go("tree", values(wanted.with(index, { ...slot, ...changes }), changes.rules)),
    () => go("tree", values(wanted.toSpliced(index, 1))),
  ));
  const repairs = await Promise.all(wanted.map(mend));
  const adder = panes.length < 2 && wanted.every((slot) => slot.job || slots.includes(slot)) && (await opener(panes.length ? "Open a strategy beside it" : "Open a strategy", slots[0]?.rules ?? (slots[0]?.strategy ? trees[0].game : spec), open, signal));
  const compare = adder && h("button.compare", { onclick: () => adder.querySelector(".primary:not([type=submit])").focus() }, "Compare with another");
  fill(
    body,
    repairs,
    panes.length > 0 && [
      h("form.line.follow", { onsubmit }, h("label.line.grow.typed", h("span.label", "Secret"), input), h("button", { type: "submit" }, "Follow"), compare),
      comparison(trees),
      h(panes.length > 1 ? ".columns" : ".stack", panes.map((one) => one.element)),
    ],
    adder,
  );
  follow();
}
