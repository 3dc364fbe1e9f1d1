// Says in a player's words what a search looked for, and what it has proved.
import { h } from "./dom.js";
import { withPans } from "./plain.js";
import { fileName } from "./shelf.js";
import { count, number, proof } from "./widgets.js";
import { qualified } from "./wording.js";

export const OBJECTIVES = {
  average: "Best on average",
  worst: "Best at worst",
  "worst-then-average": "Best at worst, then on average",
  chance: "Best chance to win",
};

export const GOALS = {
  reveal: "Guess the secret itself",
  determine: "Know the secret",
};

export const METHODS = {
  exact: "Exact, with a proof",
  first: "First candidate",
  minimax: "Fewest left at worst",
  expected: "Fewest left on average",
  entropy: "Most information",
  parts: "Most different replies",
  "min-fixed": "Most variables known at worst",
  "expected-fixed": "Most variables known on average",
  "two-phase": "Search a shortlist",
};

const guesses = (value) => count(value, "guess", "guesses");
const lowered = (text = "") => text.toLowerCase();

const PHRASES = {
  objective: (name) => lowered(OBJECTIVES[name]),
  within: (value) => `within ${guesses(value)}`,
  accuracy: (value) => `aiming to be right ${value} of the time`,
  miss_cost: (value) => `a wrong name costs ${value}`,
  goal: (name) => lowered(GOALS[name]),
  first: (guess) => `opening with ${withPans(guess)}`,
  max_guesses: (value) => `at most ${guesses(value)}`,
  consistent: () => "guessing only candidates",
  weights: (file) => `weights from ${fileName(file.split(",")[0])}`,
  method: (name) => name !== "exact" && `by the method “${METHODS[name]}”`,
  heuristic: (name) => `shortlist by ${lowered(METHODS[name])}`,
  branching: (value) => `${number(value)} on the shortlist`,
  depth: (value) => `searching the first ${guesses(value)}`,
  time_limit: (value) => `up to ${number(value)} s`,
};

/** Empty for a search with the usual options. */
export function optionsInWords(options) {
  return Object.entries(PHRASES)
    .map(([name, phrase]) => options[name] && phrase(options[name]))
    .filter(Boolean)
    .join(", ");
}

const isRestricted = ({ first, consistent, max_guesses }) =>
  first || consistent || max_guesses;

/** For a search that has ended. */
export function verdictOf({ has_strategy, state, result, options }) {
  if (!has_strategy) {
    return h("span.badge.bad", state === "failed" ? "Failed" : "Cancelled");
  }
  const best = options.accuracy ? "cheapest for its accuracy" : "optimal";
  const claim = `Proved ${best}${isRestricted(options) ? " under its options" : ""}`;
  const doubt =
    state === "cancelled"
      ? "Cancelled: the best so far, not proved optimal"
      : "Not proved optimal";
  return proof(result.optimal, qualified(result, claim), doubt);
}

export function titleOfResult({ result, options }) {
  const noun = result.risk == null ? "strategy" : "key";
  if (!result.optimal) return `The best ${noun} found`;
  if (isRestricted(options)) return `The best ${noun} under its options`;
  return options.accuracy ? "The key" : `An optimal ${noun}`;
}

/** As much of a game's description as a result tells. */
export function gameOfResult({ first, guess_words, turns }) {
  const weighs = first && withPans(first) !== first;
  return { guess_words: weighs ? ["weighing", "weighings"] : guess_words, turns };
}

/** A proof is about one figure. The others that are shown beside it may not be the best. */
export function whatIsProved({ result, options }) {
  if (!result.optimal) return "A better one may exist.";
  const none = isRestricted(options) ? "Under its options, none" : "None";
  if (options.accuracy) {
    const least = Math.floor(100 * result.least_cost) / 100;
    return `${none} that is right as often is cheaper, and none that is right ${options.accuracy} of the time costs less than ${least} on average.`;
  }
  const [one, many] = gameOfResult(result).guess_words;
  const caveat = result.average ? ". Another may be better on average" : "";
  const less = result.cost == null ? `needs fewer ${many}` : "costs less";
  const claims = {
    average: `${less} on average`,
    worst: `${less} at worst${caveat}`,
    "worst-then-average": `${less} at worst, and none that ties with it is better on average`,
    chance: `wins more often within ${count(result.within, one, many)}`,
    risk: `has a lower risk: the cost on average, plus ${number(result.miss_cost)} times the chance of a wrong name`,
  };
  return `${none} ${claims[result.objective]}.`;
}

const FAILURES = [
  [
    /^The objective chance needs a number.*/,
    "This game has no turns of its own. Fill in “Win within”.",
  ],
  [
    /^fallout needs the words.*/,
    "Type the words on the screen under “Rules and word lists”.",
  ],
  [
    /\b(method|objective) ([a-z-]+)/g,
    (whole, kind, name) => {
      const label = (kind === "method" ? METHODS : OBJECTIVES)[name];
      return label ? `${kind} “${label}”` : whole;
    },
  ],
];

/** The error of a search that has failed, with the labels of the form. */
export function failureOf({ error }) {
  const reword = (text, [pattern, words]) => text.replace(pattern, words);
  return new Error(FAILURES.reduce(reword, error.error));
}
