// The options of a game's rules, in a player's words.

export const REPLY_RULES = {
  pegs: "how many are in place and misplaced",
  black: "only how many are in place",
  slots: "a mark for each place",
  "slot-counts": "each place judged alone, then counted",
  tiles: "tiles, as in Wordle",
  jotto: "how many letters are in common",
};

const LABELS = {
  reply: "A reply tells",
  hard: "Hard mode",
  lies: "False replies",
  pattern: "Known letters",
  spare: "Colours for guesses only",
  "guess-repeats": "Repeats in a guess",
  "leading-zero": "A secret may start with 0",
  "guess-leading-zero": "A guess may start with 0",
  fibble: "A false tile in each row",
  offensive: "Offensive answers",
  letters: "Letters that keep their accent",
  punctuation: "Signs count as letters",
  commutative: "Swapped numbers win too",
  direction: "The fakes are",
  "name-direction": "Must tell light from heavy",
  genuine: "Spare genuine coins",
  "at-most": "Most fakes",
  symmetry: "Skip equivalent moves",
  twins: "Secrets that look alike",
  bad: "Bad items",
  only: "Columns, in the game's order",
  numbers: "Columns of numbers",
  dates: "Columns of dates",
  years: "Columns compared by year",
  "date-starts": "A date starts with the",
  "first-year": "Earliest year",
  order: "Ordered words, lowest first",
  lists: "Columns of lists",
  values: "Columns without arrows",
  slots: "Columns that share values",
  repeated: "A name on several rows",
  misfits: "Words among numbers",
};

const VALUES = {
  reply: REPLY_RULES,
  accents: { keep: "make another letter", fold: "are ignored" },
  direction: { unknown: "light or heavy" },
  twins: { apart: "stay apart", merge: "are one answer", either: "are one answer" },
  repeated: { first: "take the first", apart: "keep all" },
  misfits: { unknown: "count as wrong" },
};

const LANGUAGES = new Intl.DisplayNames("en", { type: "language" });

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1).replaceAll("-", " ");
export const optionLabel = (name) => LABELS[name] ?? capitalised(name);

export function valueLabel(name, value) {
  if (name === "language") return /^[a-z]{2}$/.test(value) ? LANGUAGES.of(value) : value;
  return VALUES[name]?.[value] ?? value;
}

/** The values of an option with their labels, or null if it takes any text. */
export function choicesOf({ name, values }) {
  if (!/^[a-z-]+(\|[a-z-]+)*$/.test(values)) return null;
  return Object.fromEntries(values.split("|").map((value) => [value, valueLabel(name, value)]));
}
