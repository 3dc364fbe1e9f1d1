// The letters of a word game, laid out as its players know them.
import { h } from "./dom.js";

const QWERTY = ["qwertyuiop", "asdfghjkl", "zxcvbnm"];
const LAYOUTS = {
  de: ["qwertzuiop", "asdfghjkl", "yxcvbnm"],
  es: ["qwertyuiop", "asdfghjklñ", "zxcvbnm"],
  fr: ["azertyuiop", "qsdfghjklm", "wxcvbn"],
};

/** Letters that the layout lacks come last. A game in another script, or of digits, has its symbols in their order. */
function rowsOf({ symbols, game }) {
  if (!symbols.some((symbol) => /^[a-z]$/.test(symbol))) return [symbols];
  const layout = LAYOUTS[game.match(/\blanguage=(\w+)/)?.[1]] ?? QWERTY;
  const isOffered = (letter) => /[a-z]/.test(letter) || symbols.includes(letter);
  const rows = layout.map((row) => [...row].filter(isOffered));
  const others = symbols.filter((symbol) => !rows.flat().includes(symbol));
  return rows.with(-1, [...rows.at(-1), ...others]);
}

/** Those with a keyboard type the word, so the letters are no tab stops. */
export function letterKeys(game, press) {
  const key = (letter) => h("button", { tabindex: -1, "aria-label": letter, onclick: () => press(letter) }, letter);
  const rows = rowsOf(game).map((row, index) => [index > 0 && h("span.break"), row.map(key)]);
  return h(".keys.letters", { role: "group", "aria-label": "Letters" }, rows);
}

/** A typed word as the tiles show it: in German, höhe is hoehe. */
export function onTiles({ spellings }, text) {
  return [...text.normalize()].map((letter) => spellings?.[letter.toLowerCase()] ?? letter).join("");
}
