// Games by the names that people call them, and their rules in a player's words.
import { isBalance } from "./balance.js";
import { capitalised, optionLabel, valueLabel } from "./options.js";
import { withoutTyping } from "./plain.js";
import { fileName, isEarlierText } from "./shelf.js";
import { isFromFile, parseSpec } from "./spec.js";

const TILES = { board: "tiles" };
const PEGS = { board: "pegs", rule: "pegs" };

/** The games that are a tap away. `sample` is enough of a description to draw the legend. */
export const NAMED = [
  { name: "Wordle", spec: "wordle", sample: TILES, line: "Find a word of five letters in six turns." },
  { name: "Quordle", spec: "quordle", sample: TILES, line: "Find four words at once, in nine turns." },
  { name: "Nerdle", spec: "nerdle", sample: TILES, line: "Find an equation of eight symbols in six turns." },
  { name: "Fallout terminal", spec: "fallout", sample: { rule: "black", words: true }, line: "Find the password among the words on the screen, in four turns." },
  { name: "Mastermind", spec: "mastermind", sample: PEGS, line: "Find four pegs of six colours, which may repeat." },
  { name: "Super Mastermind", spec: "super-mastermind", sample: PEGS, line: "Find five pegs of eight colours, which may repeat." },
  { name: "Bulls and Cows", spec: "ab", sample: PEGS, line: "Find four different digits." },
  { name: "Fake coin", spec: "coins", sample: { replies: ["left", "right", "level"] }, line: "One of twelve coins is too light or too heavy. Find it with a balance." },
  { name: "Guess the number", spec: "number", sample: { winning_reply: "=" }, line: "Find a number from 1 to 100." },
];
export const SPREADSHEET = "My spreadsheet";

const FAMILIES = {
  ...Object.fromEntries(NAMED.map(({ spec, name }) => [spec, name])),
  words: "Word game",
  ulam: "Twenty questions",
  table: SPREADSHEET,
  attributes: "Loldle and the like",
  file: "A game file",
  saved: "A game saved from Python",
  bags: "Bags of gold",
  blackbox: "Black Box",
  code777: "Code 777",
};
const PEG_FAMILIES = ["mastermind", "super-mastermind", "ab"];
const WORD_FAMILIES = ["wordle", "words", "dordle", "quordle"];
const HARD_MODE = "In hard mode, a guess must use all the hints so far.";

export const familyName = (family) => FAMILIES[family] ?? capitalised(family || "game");

/** The same for a game under any list or small change of the rules. */
export function nameOf(spec) {
  const { family, argument, options } = parseSpec(spec);
  if (isFromFile(family)) return fileName(argument);
  if (family === "wordle" && options.boards === "4") return "Quordle";
  return familyName(family === "mastermind" && argument === "5x8" ? "super-mastermind" : family);
}

/** Whether the guesses of one game may well make sense in the other. */
export function areAlike(one, other) {
  const families = [one, other].map((spec) => parseSpec(spec).family);
  if (families.some(isFromFile)) return nameOf(one) === nameOf(other);
  const share = (group) => families.every((family) => group.includes(family));
  return families[0] === families[1] || share(PEG_FAMILIES) || share(WORD_FAMILIES);
}

function detail([name, value]) {
  const details = {
    answers: `answers from ${fileName(value)}`,
    guesses: `more guesses from ${fileName(value)}`,
    reply: `a reply tells ${valueLabel(name, value)}`,
    language: valueLabel(name, value),
    guess: "guessed row by row",
    lies: value === "1" ? "one reply may be false" : `${value} replies may be false`,
  };
  const label = optionLabel(name).toLowerCase();
  return details[name] ?? (value === "yes" ? label : `${label}: ${valueLabel(name, value)}`);
}

/** What the name leaves unsaid. How a spreadsheet is read has a view of its own. */
export function detailsOf(spec) {
  const { family, argument, options } = parseSpec(spec);
  const size = isFromFile(family) ? isEarlierText(argument) && "an earlier text" : argument.replace("x", " × ");
  const given = Object.entries(options).filter(([name]) => family !== "table" || name === "lies" || name === "guess");
  return [size, ...given.map(detail)].filter(Boolean).join(", ");
}

export const titleOf = (spec) => (detailsOf(spec) ? `${nameOf(spec)} (${detailsOf(spec)})` : nameOf(spec));

/** For the games that the page draws in its own way. The library's sentences tell how a move is typed. */
function drawnRules(game, { family, options }) {
  if (game.attributes) return `Find one of ${game.entries.length} names. A guess gets a mark for each column.`;
  if (isBalance(game)) return `Find what is fake among ${game.alphabet.length} coins, with a balance.`;
  if (!game.words || game.board !== "tiles") return null;
  const language = options.language ? `${valueLabel("language", options.language)} ` : "";
  const noun = { nerdle: "equation", primel: "prime" }[family] ?? `${language}word`;
  const secrets = game.boards ? `${game.boards} ${noun}s at once, each` : `the ${noun}`;
  const parts = { nerdle: "symbols", primel: "digits" }[family] ?? "letters";
  const isFibble = family === "fibble" || options.fibble === "yes";
  const sentences = [
    `Find ${secrets} of ${game.length} ${parts}${game.turns ? `, in ${game.turns} turns` : ""}.`,
    isFibble && "One tile is false in every row but the winning one.",
    options.hard === "yes" && HARD_MODE,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** `game` is the description from /api/game, whose sentences serve for all other rules. */
export function rulesOf(spec, game) {
  const { family, argument, options } = parseSpec(spec);
  const named = NAMED.find((one) => one.spec === family);
  const isUsual = !argument && Object.keys(options).every((name) => ["answers", "guesses", "hard"].includes(name));
  if (!named || !isUsual) return drawnRules(game, { family, options }) ?? withoutTyping(game, game.rules.join(game.experiments ? "\n" : " "));
  return options.hard === "yes" ? `${named.line} ${HARD_MODE}` : named.line;
}
