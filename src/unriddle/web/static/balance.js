// A balance with two pans, for the games of fake coins. A weighing is written "weigh2 1 2 3 4".
import { h } from "./dom.js";

export const TILTS = { left: "Left goes down", level: "Level", right: "Right goes down" };

export const hasTilts = (game) => game.replies?.length === 3 && game.replies.every((reply) => reply in TILTS);
export const isBalance = (game) => hasTilts(game) && !!game.experiments?.every(({ name }) => /^weigh\d+$/.test(name));

export const withWeighings = (game) => (isBalance(game) ? { ...game, guess_words: ["weighing", "weighings"] } : game);

/** The coins on the left and on the right. While the pans are being filled, a bar stands between them. */
function pansOf(text) {
  const [, ...coins] = text.trim().split(/[\s,]+/);
  const bar = coins.indexOf("|");
  return bar < 0 ? [coins.slice(0, coins.length / 2), coins.slice(coins.length / 2)] : [coins.slice(0, bar), coins.slice(bar + 1)];
}

function written(game, pans) {
  const [left, right] = pans.map((pan) => game.alphabet.filter((coin) => pan.includes(coin)));
  if (left.length !== right.length) return ["weigh", ...left, "|", ...right].join(" ");
  return left.length ? [`weigh${left.length}`, ...left, ...right].join(" ") : "";
}

export const isUneven = (text) => text.includes("|");

/** The game wants the first coin on the left. Only a move without its reply may be mirrored here. */
export function inOrder(game, text) {
  if (!isBalance(game)) return text;
  const pans = pansOf(text);
  const isMirrored = game.alphabet.indexOf(pans[0][0]) > game.alphabet.indexOf(pans[1][0]);
  return isMirrored && pans[0].length === pans[1].length ? written(game, pans.toReversed()) : text;
}

const MIRRORED = { left: "right", level: "level", right: "left" };

/** A row as the game spells it, but with its pans as they were `placed`. */
export function asPlaced(game, [guess, tilt], placed) {
  if (!isBalance(game) || !placed) return [guess, tilt];
  const pans = pansOf(guess);
  const isMirrored = pans[1].includes(pansOf(placed)[0][0]);
  return isMirrored ? [written(game, pans.toReversed()), MIRRORED[tilt]] : [guess, tilt];
}

/** The same for the rows of a position, and for how each of them split the candidates. */
export function withPansAsPlaced(game, position, rows) {
  const history = position.history.map((row, index) => asPlaced(game, row, rows[index]?.[0]));
  const mirrored = (cells) => cells && Object.fromEntries(Object.entries(cells).map(([tilt, size]) => [MIRRORED[tilt], size]));
  const stepOf = (step, index) => (history[index][0] === position.history[index][0] ? step : { ...step, cells: mirrored(step.cells) });
  return { ...position, history, steps: position.steps?.map(stepOf) };
}

export const isWeighing = (text) => text.startsWith("weigh");

export function balance(text, tilt) {
  const [left, right] = pansOf(text);
  const pan = (coins) => h("span.pan", coins.map((coin) => h("span.coin", coin)));
  const label = `${left.join(" ") || "nothing"} against ${right.join(" ") || "nothing"}`;
  return h("span.balance", { role: "img", "aria-label": label, "data-tilt": tilt }, pan(left), h("span.beam"), pan(right));
}

/** Each tap moves a coin on: to the left pan, to the right pan, and off. `write(change)` is as in the composer. */
export function coinKeys(game, write) {
  function moved(text, coin) {
    const pans = pansOf(text);
    const at = pans.findIndex((pan) => pan.includes(coin));
    return written(game, pans.map((pan, side) => (side === at + 1 ? [...pan, coin] : pan.filter((other) => other !== coin))));
  }
  const key = (coin) => h("button.coin", { "aria-label": `Coin ${coin}`, onclick: () => write((text) => moved(text, coin)) }, coin);
  return h(".stack.tight", h("p.soft", "Tap a coin once for the left pan, twice for the right."), h(".keys", { role: "group", "aria-label": "Coins" }, game.alphabet.map(key)));
}
