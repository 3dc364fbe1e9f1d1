// What the assistant says of a position: the advice, the candidates, or why there are none.
import { link } from "./address.js";
import { h } from "./dom.js";
import { code, split } from "./pieces.js";
import { count, figures, notices, number, proof } from "./widgets.js";

const MOST_CANDIDATES = 120;

function reasonFor(game, advice) {
  if (advice.reason) return advice.reason;
  if (advice.candidates === 1) return "It is the only candidate left.";
  const sizes = Object.values(advice.cells ?? {});
  const groups = sizes.length ? `It splits ${count(advice.candidates, "candidate")} into ${count(sizes.length, "group")} of up to ${number(Math.max(...sizes))}. ` : "";
  if (!advice.optimal) return `${groups}A better one may exist.`;
  return groups + (advice.ties > 1 ? `It is one of ${count(advice.ties, ...game.guess_words)} that are equally good.` : "None does better.");
}

export function adviceFor(game, advice, use, consistent) {
  const layers = advice.layers?.map(({ lies, candidates }) => `${number(candidates)} with ${count(lies, "lie")}`).join(", ");
  return [
    h(".line.spread", h("h2", `Next ${game.guess_words[0]}`), proof(advice.optimal, consistent ? "Proved best among the candidates" : "Proved best", "Best found, not proved")),
    h(".line.spread", code(game, advice.guess, { size: "large" }), h("button.primary", { onclick: () => use(advice.guess) }, "Use it")),
    h("p", reasonFor(game, advice)),
    layers && h("p.soft", `Candidates: ${layers}.`),
    figures({ "Average from here": advice.average, "At worst": advice.worst, "At least": game.lies && !advice.optimal ? advice.lower_bound : null }),
    advice.cells && h(".stack.tight", h("h3", "Candidates left by each reply"), split(game, advice.cells)),
    notices(advice.notices),
  ];
}

export function candidatesOf(game, { candidates, remaining }, use) {
  const shown = (remaining ?? []).slice(0, MOST_CANDIDATES);
  const face = (secret) => (game.words ? h("span.words", secret) : code(game, secret, { size: "little" }));
  // A list that scrolls is one tab stop; a candidate can always be typed.
  const entry = (secret) => h("li", game.winning_reply ? h("button", { tabindex: shown.length > 12 ? -1 : null, onclick: () => use(secret) }, face(secret)) : h("span.badge", secret));
  return [
    h(".line.spread", h("h2", candidates == null ? "Too many candidates to count" : count(candidates, "candidate")), shown.length > 0 && candidates > shown.length && h("span.soft", `the first ${shown.length}`)),
    shown.length > 0 && h("ul.candidates", { tabindex: 0, "aria-label": "Candidates" }, shown.map(entry)),
  ];
}

export function contradictionOf(error, rows) {
  const variant = ({ rule, game, candidates }) =>
    h("li", `Every row fits if ${rule}: ${count(candidates, "candidate")}. `, game && h("a", { href: link("assistant", { game, rows }) }, "Switch to those rules"));
  return [
    h("h2", "No secret fits"),
    h("p.notice.bad", error.suspects?.length ? error.message.split("\n")[0] : error.message),
    error.suspects?.length > 0 && [
      h("p", "One wrong reply would explain it. Check the rows marked as suspect: under each are the replies that would fit."),
      error.variants?.length > 0 && h("ul.stack.tight.soft", error.variants.map(variant)),
    ],
  ];
}
