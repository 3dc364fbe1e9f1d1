// The machine's spellings of games, weighings, groups and tiles, and a player's words for them.

const SQUARES = { G: "🟩", Y: "🟨", B: "⬛" };
/** A message names its game after one of these words. After "such as" a spec is an example, and stays. */
const NAMED_GAME = /(^|\b(?:of|(?<!as )in|In|for|and|play) )[a-z][a-z\d-]*:(?:\d\w*|[a-z-]+=)(?:[^\s]*[^\s.,:;])?/g;
const READING_OPTIONS = /(\.(?:csv|tsv|xls[xmb]?|ods|json)),[a-z-]+=(?:\S*[^\s.,:;])?/g;

/** From "weigh2 1 2 3 4" to "1 2 against 3 4". */
export function withPans(text) {
  return text.replace(/\bweigh(\d+)((?: \d+)+)/g, (whole, size, listed) => {
    const coins = listed.trim().split(" ");
    if (coins.length !== 2 * size) return whole;
    return `${coins.slice(0, size).join(" ")} against ${coins.slice(size).join(" ")}`;
  });
}

/** The way back, for a weighing that was typed. Any other text stays. */
export function asWeighing(text) {
  const [, left, right] = text.match(/^([\d ]+) against ([\d ]+)$/) ?? [];
  return left ? `weigh${left.trim().split(/ +/).length} ${left} ${right}` : text;
}

/** From "fake5 light" to "coin 5, light". */
export const coinsIn = (secret) => secret.replace(/\bfake_?/g, "coin ").replace(/ (?=coin|light|heavy)/g, ", ");

/** The way back. `example` is a secret as the game spells it. */
export function asFakes(text, example) {
  const variable = example.match(/fake_?/)?.[0] ?? "fake";
  return text.replace(/\bcoin ?/gi, variable).replaceAll(",", " ");
}

/** The games that ask about some numbered things: their noun, the name of their variables, and a move's words. */
const GROUPS = {
  bags: { noun: "bag", variable: "fake", move: "weigh from" },
  "group-testing": { noun: "item", variable: "bad", move: "test" },
};
const groupsOf = (game) => GROUPS[game.game?.split(":")[0]];

/** From "weigh3 1 4 4" to "weigh from bags 1, 4, 4", and from "fake1 fake4" to "fake bags: 1, 4". Any other text stays. */
export function groupIn(game, text) {
  const words = groupsOf(game);
  const numbers = text.match(/\d+/g);
  if (!words || !numbers) return text;
  const isSecret = text.startsWith(words.variable);
  const members = isSecret ? numbers : numbers.slice(1);
  const noun = members.length === 1 ? words.noun : `${words.noun}s`;
  const lead = isSecret ? `${words.variable} ${noun}:` : `${words.move} ${noun}`;
  return `${lead} ${members.join(", ")}`;
}

/** Where such a game's moves are chosen from a list, its rules need not say how one is typed. */
export function withoutTyping(game, rules) {
  return groupsOf(game) && game.questions ? rules.replace(/ Write .*/, "") : rules;
}

/** The way back from `groupIn`, for a secret. */
export function asGroup(game, text) {
  const words = groupsOf(game);
  const numbers = text.match(/\d+/g);
  if (!words || !numbers) return text;
  return numbers.map((member) => words.variable + member).join(" ");
}

export function withoutSpecs(message) {
  const named = message.replace(NAMED_GAME, (_, before) => (before ? `${before}this game` : "This game"));
  return named.replace(READING_OPTIONS, "$1");
}

export function withSquares(message) {
  return message.replace(/\b[BYG]{4,}\b/g, (tiles) => [...tiles].map((mark) => SQUARES[mark]).join(""));
}

/** For what the reader says of an attribute game's columns. */
export const withoutMarks = (text) => text.replace("gets Y", "is partly right").replace(/(gives?) U or D/, "$1 higher or lower");
