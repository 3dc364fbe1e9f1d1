// Draws guesses and replies. `game` is the description from /api/game.
import { columnLegend, columnMarks, columnTiles, marksOf } from "./attributes.js";
import { balance, hasTilts, isBalance, isWeighing, TILTS } from "./balance.js";
import { h } from "./dom.js";
import { coinsIn, groupIn, withPans } from "./plain.js";
import { bars } from "./widgets.js";

const HUES = {
  red: "#f4735f", yellow: "#f5c945", green: "#55c088", blue: "#5fa8f5", purple: "#b592f0", orange: "#f89c42",
  pink: "#f7a3c9", cyan: "#62d6dd", lime: "#b7d957", brown: "#c0946f", white: "#f6f4ee", grey: "#aeb0b8",
  magenta: "#e878dd", teal: "#45b5aa", silver: "#cfd3da", violet: "#c9a2f5", turquoise: "#58dbc0", gray: "#aeb0b8",
  black: "#2a2b33",
};
const PALETTE = Object.values(HUES).slice(0, 14);
export const MARKS = { B: "absent", Y: "misplaced", G: "in place" };

export function symbolsOf(game, text) {
  if (game.separator) return text.split(/[\s,]/).flatMap((part) => part.split(game.separator)).filter(Boolean);
  return [...text.normalize()];
}

/** One peg, or a tile in a game of words or of tiles. Without a symbol, the hole for one. */
export function piece(game, symbol, { tag = "span", mark, ...attributes } = {}) {
  const shape = game.words || game.board === "tiles" ? "tile" : "peg";
  if (!symbol) return h(`${tag}.${shape}.hole`, attributes);
  const colour = game.colours?.[symbol] ?? symbol;
  const hue = HUES[colour] ?? PALETTE[game.symbols.indexOf(symbol) % PALETTE.length];
  return h(`${tag}.${shape}${colour === "black" ? ".night" : ""}`, { "--hue": hue, "data-mark": mark, title: game.separator && symbol, ...attributes }, /^\p{L}{3,}/u.test(symbol) ? symbol.slice(0, 2) : symbol);
}

const SIGNS = { G: "✓", Y: "↔", B: "×", U: "▲", D: "▼" };
const UNMARKED = { "-": "solved", "?": "hidden" };
const spoken = (marks) => [...marks].map((mark) => MARKS[mark]).join(", ");

/** The secret of several boards has a slash between its words, and an equation may hold one too. */
const wordsOf = (game, text) => text.match(new RegExp(`.{${game.length}}(?:/|$)`, "gu"))?.map((word) => [...word].slice(0, game.length).join("")) ?? [];

/** A guess or a secret. On a board of tiles, `reply` marks it. */
export function code(game, text, { size, reply } = {}) {
  const selector = size ? `span.code.${size}` : "span.code";
  if (isBalance(game)) return h(selector, isWeighing(text) ? balance(text, reply) : h("span.words", coinsIn(text)));
  if (game.attributes && reply && !size) return h("span.marked", h("span.words", text), columnTiles(game, text, marksOf(game, reply)));
  if (game.boards && reply) return h("span.boards", reply.split("/").map((marks) => (marks in UNMARKED ? h("span.soft", UNMARKED[marks]) : code({ ...game, boards: null }, text, { size: "little", reply: marks }))));
  if (game.boards && text.includes("/") && text.length > game.length) return h(`${selector}.answers`, wordsOf(game, text).map((word) => code(game, word, { size: "little" })));
  const symbols = game.symbols ? symbolsOf(game, text) : [];
  if (symbols.length !== game.length) return h(selector, h("span.words", groupIn(game, text)));
  const marks = (game.board === "tiles" && reply) || "";
  const label = marks ? `${text}: ${spoken(marks)}` : text;
  return h(selector, { role: "img", "aria-label": label, "--length": symbols.length }, symbols.map((symbol, place) => piece(game, symbol, { mark: marks[place] })));
}

const COMPARISONS = new Map([["<", "< too low"], [">", "> too high"], ["=", "= right"]]);

export function reply(game, text) {
  if (game.boards) return h("span.boards", text.split("/").map((marks) => (UNMARKED[marks] ?? reply({ ...game, boards: null }, marks))));
  if (game.attributes) return columnMarks(game, text);
  if (hasTilts(game) && game.experiments) return h("span.reply.tilt", TILTS[text]);
  if (game.table && text === "?") return h("span.reply", "Cannot tell");
  if (game.board === "tiles") {
    const tiles = [...text].map((mark) => h("span.tile.bare", { "data-mark": mark }));
    return h("span.reply", h("span.code", { role: "img", "aria-label": spoken(text) }, tiles));
  }
  const match = game.board === "pegs" && game.length <= 12 && text.match(/^(\d+)A(?:(\d+)B)?$/);
  if (!match) return h("span.reply", (game.winning_reply === "=" && COMPARISONS.get(text)) || text);
  const exact = +match[1], near = +(match[2] ?? 0);
  const pins = Array.from({ length: game.length }, (_, index) =>
    h(index < exact ? "span.pin.exact" : index < exact + near ? "span.pin.near" : "span.pin"));
  const meaning = `${exact} in place${match[2] ? `, ${near} misplaced` : ""}`;
  return h("span.reply", { title: meaning }, h("span.pins", { role: "img", "aria-label": `${meaning}:` }, pins), h("span", text));
}

/** A guess or a secret in a sentence. */
export function inWords(game, text) {
  if (!isBalance(game)) return groupIn(game, text);
  return isWeighing(text) ? withPans(text) : coinsIn(text);
}

/** The same for a reply. Tiles become their signs. */
export function replyInWords(game, text) {
  if (game.attributes) return marksOf(game, text).map((mark) => (mark === "Y" ? "≈" : SIGNS[mark])).join("");
  return game.board === "tiles" ? text.replace(/[GYB]/g, (mark) => SIGNS[mark]) : text;
}

/** A row of the board; `rest` follows the reply. */
export function row(game, index, [guess, answer], ...rest) {
  return h("li.row", h("span.number", index + 1), code(game, guess, { reply: answer }), game.board !== "tiles" && !game.attributes && reply(game, answer), rest);
}

/** How a guess splits the candidates: a bar for each reply. */
export function split(game, cells) {
  const entries = Object.entries(cells).sort((one, other) => other[1] - one[1]);
  return bars("Candidates by reply", entries.map(([text, size]) => [reply(game, text), size]));
}

export function legend(game) {
  const entry = (sample, text) => h("span.line", sample, text);
  if (game.attributes) return columnLegend(game);
  if (game.board === "tiles") return h("p.legend", ["G", "Y", "B"].map((mark) => entry(reply({ ...game, boards: null }, mark), MARKS[mark])));
  if (game.rule === "black") return h("p.legend", entry(h("span.pin.exact"), game.words ? "A: letters in place, the likeness" : "A: in place"));
  if (game.rule === "jotto") return h("p.legend", "The reply is the number of letters in common.");
  if (game.winning_reply === "=") return h("p.legend", "The reply says if your guess is too low or too high.");
  if (hasTilts(game) && !game.table) return h("p.legend", "The heavier pan goes down.");
  if (game.rule !== "pegs" && game.rule !== "slot-counts") return null;
  return h("p.legend", entry(h("span.pin.exact"), "A: in place"), entry(h("span.pin.near"), "B: misplaced"));
}
