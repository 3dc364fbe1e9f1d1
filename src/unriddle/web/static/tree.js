// The tree view: one strategy, or two side by side. In the URL the keys of the second end in 2.
import { go, record } from "./address.js";
import { post, waiting } from "./api.js";
import { fill, h } from "./dom.js";
import { opener } from "./opener.js";
import { pane } from "./pane.js";
import { USUAL_GAME } from "./picker.js";
import { withoutHashes } from "./shelf.js";
import { heading, number, problem } from "./widgets.js";

const KEYS = ["job", "strategy", "rules", "title", "at"];
const SUFFIXES = ["", "2"];

function comparison([left, right]) {
  if (!right || left.game !== right.game || left.goal !== right.goal || left.total == null || right.total == null) return null;
  const difference = (value) => (value ? `${number(Math.abs(value))} ${value > 0 ? "more" : "less"}` : "the same");
  return h("p.notice.comparison", `Against the first, the second strategy's total is ${difference(right.total - left.total)}, and its worst case is ${difference(right.worst - left.worst)}.`);
}

export async function tree(root, parameters, signal) {
  const spec = parameters.get("game") ?? USUAL_GAME;
  let secret = parameters.get("secret") ?? "";
  const wanted = SUFFIXES.map((suffix) => Object.fromEntries(KEYS.map((key) => [key, parameters.get(key + suffix)]))).filter((slot) => slot.job || slot.strategy);
  const values = (slots, game = spec) => ({ game, ...Object.fromEntries(slots.flatMap((slot, index) => KEYS.map((key) => [key + SUFFIXES[index], slot[key]]))), secret });
  const sourceOf = (slot) => (slot.job ? { job: slot.job } : { strategy: slot.strategy, game: slot.rules });

  const body = h(".stack", waiting("Verifying the strategy…"));
  root.append(heading("Tree", "A whole strategy at a glance. Each box is a move, as tall as the candidates that reach it."), body);
  const results = await Promise.all(wanted.map((slot) => post("tree", sourceOf(slot), signal).catch((error) => error)));
  const failures = results.filter((result) => result instanceof Error);
  const trees = results.filter((result) => !failures.includes(result));
  const slots = wanted.filter((_, index) => trees.includes(results[index]));

  const panes = slots.map((slot, index) => pane(sourceOf(slot), trees[index], {
    title: slot.job ? (slot.title ?? "Solved strategy") : withoutHashes(slot.strategy),
    start: slot.at,
    signal,
    close: () => go("tree", values(slots.toSpliced(index, 1))),
    moved(node) {
      slot.at = node || null;
      record("tree", values(slots), true);
    },
  }));

  const input = h("input", { value: secret, autocapitalize: "off", spellcheck: "false", placeholder: `such as ${trees[0]?.nodes.answer.findLast(Boolean)}` });
  const follow = () => panes.forEach((one) => one.follow(secret));
  function onsubmit(event) {
    event.preventDefault();
    secret = input.value.trim();
    record("tree", values(slots), true);
    follow();
  }

  const open = (slot, game) => go("tree", values([...slots, slot], game));
  const adder = panes.length < 2 && (await opener(panes.length ? "Open a strategy beside it" : "Open a strategy", slots[0]?.rules ?? (slots[0]?.strategy ? trees[0].game : spec), open, signal));
  const compare = adder && h("button.compare", { onclick: () => adder.querySelector(".primary:not([type=submit])").focus() }, "Compare with another");
  fill(
    body,
    failures.map(problem),
    panes.length > 0 && [
      h("form.line.follow", { onsubmit }, h("label.line.grow.typed", h("span.label", "Secret"), input), h("button", { type: "submit" }, "Follow"), compare),
      comparison(trees),
      h(panes.length > 1 ? ".columns" : ".stack", panes.map((one) => one.element)),
    ],
    adder,
  );
  follow();
}
