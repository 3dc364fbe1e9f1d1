// Attribute games, such as Loldle: a guess is a name, and its reply has a mark for each column.
import { h } from "./dom.js";

const MEANINGS = {
  G: "the same",
  Y: "partly right",
  B: "wrong",
  U: "the answer's is higher",
  D: "the answer's is lower",
};
const SHORT_MEANINGS = { ...MEANINGS, U: "answer is higher", D: "answer is lower" };
const WIN = "win";

export function entryNamed(game, text) {
  const typed = text.trim();
  const isAlike = ({ name }) => name.toLowerCase() === typed.toLowerCase();
  return game.entries.find(({ name }) => name === typed) ?? game.entries.find(isAlike);
}

/** A game with twins has the winning reply "win". */
export const marksOf = (game, reply) => (reply === WIN ? game.attributes.map(() => "G") : [...reply]);

/** The marks before the first tap. An ordered column is never just wrong, so it starts at "higher". */
export const firstMarks = (game) => game.attributes.map(({ marks }) => (marks.includes("U") ? "U" : "B"));

export function nextMark({ marks }, mark) {
  const order = [..."UDBYG"].filter((one) => marks.includes(one));
  return order[(order.indexOf(mark) + 1) % order.length];
}

/** A tile for each column of a name. With `onTap(place)` they are buttons. */
export function columnTiles(game, name, marks, onTap) {
  const entry = entryNamed(game, name);
  function tile(column, place) {
    const mark = marks?.[place];
    const value = entry ? entry.cells[place].join(", ") || "none" : "";
    const label = [`${column.name}: ${value}`, MEANINGS[mark]].filter(Boolean).join(", ");
    const control = onTap ? { onclick: (event) => onTap(place, event), "data-key": `column ${place}` } : { role: "img" };
    const parts = [h("span.heading", column.name.replaceAll("_", " ")), h("span.value", value)];
    return h(onTap ? "button.tile.column" : "span.tile.column", { "data-mark": mark, "aria-label": label, ...control }, parts);
  }
  return h("span.column-tiles", game.attributes.map(tile));
}

/** A reply without its guess. */
export function columnMarks(game, reply) {
  const marks = marksOf(game, reply);
  const label = marks.map((mark, place) => `${game.attributes[place].name}: ${MEANINGS[mark]}`).join("; ");
  return h("span.reply", h("span.code", { role: "img", "aria-label": label }, marks.map(bare)));
}

const bare = (mark) => h("span.tile.bare.of-column", { "data-mark": mark });

export function columnLegend(game) {
  const used = Object.keys(MEANINGS).filter((mark) => game.attributes.some(({ marks }) => marks.includes(mark)));
  const entry = (mark) => h("span.line", h("span.reply", h("span.code", bare(mark))), SHORT_MEANINGS[mark]);
  return h("p.legend", used.map(entry));
}

/** The suggestions of the input where a name is typed. */
export function nameList(game) {
  return h("datalist", { id: "names" }, game.entries.map(({ name }) => h("option", { value: name })));
}
