// What the assistant says of a position: the advice, the candidates, or why there are none.
import { link } from "./address.js";
import { repliesTo } from "./composer.js";
import { likeliestOf, nearestOf, whyGoOn, withoutAccuracy } from "./diagnosis.js";
import { h } from "./dom.js";
import { code, reply, split } from "./pieces.js";
import { measurementOf, readingForm } from "./readings.js";
import { count, figures, notices, number, problem, proof } from "./widgets.js";
import { amount, percent, qualified } from "./wording.js";

const MOST_CANDIDATES = 120;

const spelled = (game, guess) => (game.words ? guess.toUpperCase() : guess);
const nounOf = (game) => (game.words && game.symbols.some((symbol) => /\p{L}/u.test(symbol)) ? "word" : "candidate");

/** What is being played for, where that is not simply the best average. Then another guess may have a better one. */
export function aimOf(game, { objective, max_guesses }, { isBestChance, chance, cost }) {
  const fewest = cost == null ? `the fewest ${game.guess_words[1]}` : "the lowest cost";
  if (isBestChance) return "the best chance to win in time";
  if (objective === "worst") return `${fewest} at worst, whatever the average`;
  if (objective === "worst-then-average") return `${fewest} at worst, and only then on average`;
  if (game.lies) return null;
  if (max_guesses) return `to be sure to win in time, and only then ${fewest} on average`;
  if (!game.turns || objective || chance === 1) return null;
  // With weights a lost game has a price, so another guess may have a better chance to win.
  if (game.weighted) return `${fewest} on average, with a heavy penalty for losing`;
  return `to win in time, even if that takes more ${game.guess_words[1]} on average`;
}

function reasonFor(game, advice, cells) {
  if (advice.nearest) return "It helps to tell the nearest rows apart.";
  if (advice.candidates === 1) return `It is the only ${nounOf(game)} left.`;
  const largest = Math.max(...Object.values(cells ?? {})), rival = advice.candidate;
  const effect = largest === 1 ? "tells them all apart" : `leaves ${count(largest, nounOf(game))} at most`;
  const subject = game.symbols ? spelled(game, advice.guess) : "It";
  const average = (total) => ((advice.average * total) / advice.total).toFixed(2);
  return [
    cells && `${subject}${advice.reason ? " cannot be the answer, but it" : ""} ${effect}.`,
    advice.reason && rival && advice.total && `It needs ${average(advice.total)} guesses on average, against ${average(rival.total)} for ${spelled(game, rival.guess)}.`,
    advice.aim && `The aim is ${advice.aim}.`,
    !advice.optimal && "A better one may exist.",
    advice.optimal && (advice.ties > 1 ? `It is one of ${count(advice.ties, ...game.guess_words)} that are equally good.` : `None does better${advice.aim ? " at that" : ""}.`),
    advice.optimal && advice.basis && `That holds for ${advice.basis}.`,
  ].filter(Boolean).join(" ");
}

function outlookOf(advice) {
  if (advice.turns_left == null) return null;
  if (!advice.turns_left) return "No turns are left. This advice plays on.";
  const chance = advice.chance == null ? "It is not known whether that is enough." : advice.chance === 1 ? "That is enough for every candidate." : `The chance to win is ${percent(advice.chance)}.`;
  return `${count(advice.turns_left, "turn")} left. ${chance}`;
}

/** The move and what the player can do with it. A table's question is answered on the spot. */
export function moveOf(game, advice, { use, answer, measure, refuse }, size) {
  const choice = (text) => h("button", { "data-key": `answer ${size}`, onclick: () => answer(advice.guess, text) }, reply(game, text));
  const measured = measurementOf(game, advice.guess);
  const replies = game.table && (repliesTo(game, advice.guess) ?? (measured && ["?"]));
  return [
    game.noisy && whyGoOn(advice),
    advice.steps && h("p", `First: ${advice.steps.join(", then ")}.`),
    h(".line.spread", code(game, advice.guess, { size }), !replies && h("button.primary", { onclick: () => use(advice.guess) }, "Use it")),
    measured && readingForm(measured, measure, `answer ${size}`),
    replies && h(".replies", { role: "group", "aria-label": "Your answer" }, replies.map(choice)),
    h(".line.spread", outlookOf(advice) && h("p.outlook", outlookOf(advice)), game.words && h("button.small", { "data-key": `refuse ${size}`, onclick: () => refuse(advice.guess) }, "The game refused this word")),
  ];
}

/** `cells` has the candidates that each reply would leave, lies included. */
export function adviceFor(game, advice, cells, actions, consistent) {
  const layers = advice.layers?.map(({ lies, candidates }) => `${number(candidates)} with ${count(lies, "lie")}`).join(", ");
  return [
    h(".line.spread", h("h2", `Next ${game.guess_words[0]}`), !advice.nearest && proof(advice.optimal, qualified(advice, consistent ? "Proved best among the candidates" : "Proved best"), "Best found, not proved")),
    moveOf(game, advice, actions, "large"),
    !game.noisy && h("p", reasonFor(game, advice, cells)),
    layers && h("p.soft", `Candidates: ${layers}.`),
    figures({ "Cost on average": amount(advice.cost), [`${game.guess_words[1]} on average`]: advice.average?.toFixed(2), "At worst": advice.worst, "At least": game.lies && !advice.optimal ? advice.lower_bound : null }),
    h(".stack.tight.alternatives"),
    cells && !game.noisy && h(".stack.tight", h("h3", "Candidates left by each reply"), split(game, cells)),
    notices(withoutAccuracy(advice.notices)),
  ];
}

function listOf(game, title, { candidates, remaining, likeliest = [] }, use) {
  const chances = new Map(likeliest);
  const shown = (likeliest.length ? [...chances.keys()] : (remaining ?? [])).slice(0, MOST_CANDIDATES);
  const chance = (secret) => chances.get(secret) >= 0.005 && h("span.soft", ` ${percent(chances.get(secret))}`);
  const face = (secret) => (game.words ? h("span.words", secret) : code(game, secret, { size: "little" }));
  // A list that scrolls is one tab stop; a candidate can always be typed.
  const entry = (secret) => h("li", game.winning_reply ? h("button", { tabindex: shown.length > 12 ? -1 : null, onclick: () => use(secret) }, face(secret), chance(secret)) : h("span.badge", face(secret), chance(secret)));
  return [
    h(".line.spread", h("h2", title, candidates == null ? "Too many candidates to count" : count(candidates, "candidate")), shown.length > 0 && candidates > shown.length && h("span.soft", `the ${likeliest.length || title ? "likeliest" : "first"} ${shown.length}`)),
    shown.length > 0 && h("ul.candidates", { tabindex: 0, "aria-label": `${title}Candidates` }, shown.map(entry)),
  ];
}

export function candidatesOf(game, position, use) {
  if (position.nearest) return nearestOf(position);
  if (game.table && position.likeliest.length) return likeliestOf(position);
  if (!game.boards) return listOf(game, "", position, use);
  return position.boards.map((board, index) => board.candidates > 0 && listOf(game, `Board ${index + 1}: `, board, use));
}

/** The length counts a move that the game charges for naming the answer. */
export function solvedIn(game, length, rows) {
  return `Solved in ${count(length, ...game.guess_words)}${length > rows.length ? ", with the one that names the answer" : ""}`;
}

export function contradictionOf(error, rows) {
  const variant = ({ rule, game, candidates }) =>
    h("li", `Every row fits if ${rule}: ${count(candidates, "candidate")}. `, game && h("a", { href: link("assistant", { game, rows }) }, "Switch to those rules"));
  return [
    h("h2", "No secret fits"),
    problem({ message: error.suspects?.length ? error.message.split("\n")[0] : error.message }),
    error.suspects?.length > 0 && [
      h("p", "One wrong reply would explain it. Check the rows marked as suspect: under each are the replies that would fit."),
      error.variants?.length > 0 && h("ul.stack.tight.soft", error.variants.map(variant)),
    ],
  ];
}
