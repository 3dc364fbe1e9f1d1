// The machine's spellings of games, weighings and tiles, and a player's words for them.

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

export function withoutSpecs(message) {
  const named = message.replace(NAMED_GAME, (_, before) => (before ? `${before}this game` : "This game"));
  return named.replace(READING_OPTIONS, "$1");
}

export function withSquares(message) {
  return message.replace(/\b[BYG]{4,}\b/g, (tiles) => [...tiles].map((mark) => SQUARES[mark]).join(""));
}

/** For what the reader says of an attribute game's columns. */
export const withoutMarks = (text) => text.replace("gets Y", "is partly right").replace(/(gives?) U or D/, "$1 higher or lower");
