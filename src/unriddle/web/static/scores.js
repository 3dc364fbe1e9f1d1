// The figures of a strategy. A `score` has the keys of `verify`, and `game` its `guess_words` and `turns`.
import { h } from "./dom.js";
import { count, figures, histogram, number } from "./widgets.js";
import { amount, capital, percent } from "./wording.js";

const isNoisy = (score) => score.risk != null;

/** With costs or errors, a total of questions is not what the key was made for. Under weights it has no usual scale. */
export function scoreFigures(score, game, more) {
  const [one, many] = game.guess_words;
  const chance = score.chance != null && {
    [`Won within ${count(score.within, one, many)}`]: percent(score.chance),
  };
  const asKey = () => ({
    "Right name": isNoisy(score) ? percent(score.accuracy) : null,
    "Cost on average": amount(score.cost),
    "Cost at worst": amount(score.worst_cost),
    [`${capital(many)} on average`]: +score.average.toFixed(2),
    [`${capital(many)} at worst`]: score.worst,
  });
  const asStrategy = () => ({
    Total: score.weighted ? null : score.total,
    [score.weighted ? "Weighted average" : "Average"]: score.average,
    "At worst": score.worst,
  });
  const isKey = isNoisy(score) || score.cost != null;
  return figures({ ...chance, ...(isKey ? asKey() : asStrategy()), ...more });
}

function lateWins({ distribution }, { turns }) {
  const late = Object.entries(distribution)
    .filter(([length]) => turns && +length > turns)
    .reduce((sum, [, secrets]) => sum + secrets, 0);
  const text = `It finds ${count(late, "secret")} only after the game's ${turns} turns.`;
  return late > 0 && h("p.soft", text);
}

/** With errors a row has no one number of questions. */
export function lengthsOf(score, game) {
  if (isNoisy(score) || !Object.keys(score.distribution).length) return null;
  const bars = histogram(score.distribution, game.guess_words);
  return [bars, lateWins(score, game)];
}

const difference = (value) =>
  +value.toFixed(4)
    ? `${number(Math.abs(value))} ${value > 0 ? "more" : "less"}`
    : "the same";

const exactly = (fraction) =>
  fraction.split("/").reduce((above, below) => above / below);

/** Totals under different weights say nothing of each other, so then every secret is counted once. */
function totals(left, right) {
  const worst = `worst case is ${difference(right.worst - left.worst)}`;
  if (left.total == null || right.total == null) return `${worst}.`;
  if (left.weights_digest === right.weights_digest) {
    const name = left.weighted ? "weighted total" : "total";
    return `${name} is ${difference(right.total - left.total)}, and its ${worst}.`;
  }
  const total = ({ distribution }) =>
    Object.entries(distribution).reduce((sum, [n, all]) => sum + n * all, 0);
  return `total is ${difference(total(right) - total(left))}, and its ${worst}. Their weights differ, so here every secret counts once.`;
}

/** Without costs each question costs 1. */
function costs(left, right) {
  const cost = (score) => exactly(score.cost ?? score.average_exact);
  const accuracy = (score) => (isNoisy(score) ? percent(score.accuracy) : "100%");
  const accuracies =
    isNoisy(left) || isNoisy(right)
      ? ` It is right ${accuracy(right)} of the time, and the first ${accuracy(left)}.`
      : "";
  return `cost on average is ${difference(cost(right) - cost(left))}.${accuracies}`;
}

/** Both are answers of /api/tree. */
export function comparison(left, right) {
  const refusal = (reason) => `${reason}, so they are not compared.`;
  if (left.secrets_digest !== right.secrets_digest) {
    return refusal("These strategies are for games with different secrets");
  }
  if (left.goal !== right.goal) {
    return refusal("Only one of these strategies has to guess the secret itself");
  }
  const areKeys = [left, right].some((one) => one.cost != null || isNoisy(one));
  if (areKeys && left.weights_digest !== right.weights_digest) {
    return refusal("These keys are for different weights");
  }
  return `Against the first, the second strategy's ${(areKeys ? costs : totals)(left, right)}`;
}
