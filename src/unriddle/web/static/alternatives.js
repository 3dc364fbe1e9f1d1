// The next best guesses, under the advice.
import { post } from "./api.js";
import { h } from "./dom.js";
import { code } from "./pieces.js";
import { notices, table } from "./widgets.js";
import { amount } from "./wording.js";

const SHOWN = 4;
const SECONDS = 2;

/** `request` is that of the advice. Gives null where no other guess could be valued in a moment. */
export async function alternatives(game, request, advice, use, signal) {
  if (game.boards || game.lies || game.noisy || advice.isBestChance || advice.candidates < 2) return null;
  const ranking = await post("rank", { ...request, top: SHOWN + 1, time_limit: SECONDS }, signal).catch(() => null);
  const others = ranking?.guesses.filter((one) => one.guess !== advice.guess && one.average).slice(0, SHOWN);
  if (!others?.length) return null;
  const hasCosts = advice.cost != null;
  const line = (one) => [
    h("button.small", { onclick: () => use(one.guess) }, code(game, one.guess, { size: "little" })),
    (hasCosts ? amount(one.cost) : one.average).toFixed(2),
    (hasCosts ? amount(one.worst_cost) : one.worst) ?? "–",
  ];
  return [
    h("h3", `Other good ${game.guess_words[1]}`),
    table([game.guess_words[0], hasCosts ? "Cost on average" : "On average", hasCosts ? "Cost at worst" : "At worst"], others.map(line)),
    notices(ranking.notices.filter((notice) => !advice.notices.includes(notice))),
    !ranking.optimal && h("p.soft", "This order is not proved."),
  ];
}
