// Turns the library's messages and figures into a player's words.
import { withoutOptions } from "./hints.js";
import { withoutSpecs, withPans, withSquares } from "./plain.js";
import { withoutHashes } from "./shelf.js";

/** The library says what to add to a spec. The page has controls for that. */
const REMEDIES = [
  [/.+/s, withoutOptions],
  [/with (?:words:\d+,)?answers=(?:FILE|\.\.\.)/g, "under “Rules and word lists”"],
  [/^Row (\d+): .*=\S* (contradicts the rows before it|fits no secret)/, "Row $1 $2"],
  [/\bit needs '([^'=]*)=([^']*)' first/g, "first “$1” must have the reply “$2”"],
  [/ Give each move as GUESS=REPLY\./g, " Enter each guess with its tiles."],
  [/ For another, give the game\./g, ""],
  [/`advise` and `play` take/g, "Assistant and Play take"],
];

export const reworded = (text) => REMEDIES.reduce((result, [pattern, words]) => result.replace(pattern, words), withPans(withSquares(withoutSpecs(withoutHashes(text)))));

/** A whole number past 2^53 has lost digits on its way, so it is not shown as exact. */
export function roughly(value) {
  const [digits, power] = value.toExponential(2).split("e+");
  return `about ${digits} × 10${[...power].map((digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[digit]).join("")}`;
}

/** Only a certainty is rounded to 100%, and only an impossibility to 0%. */
export function percent(chance) {
  if (chance > 0.999 && chance < 1) return "over 99.9%";
  if (chance > 0 && chance < 0.001) return "under 0.1%";
  return `${(100 * chance).toLocaleString("en", { maximumFractionDigits: chance < 0.1 || chance > 0.99 ? 1 : 0 })}%`;
}

/** From a fraction such as "29/4", or null. */
export function amount(fraction) {
  if (fraction == null) return null;
  const [above, below = 1] = fraction.split("/");
  return +(above / below).toFixed(2);
}

/** A claim such as "Proved optimal", with the weights for which it holds. */
export const qualified = (result, claim) => (result.weights_rounded ? `${claim} for the rounded weights` : claim);

export const capital = (text) => text[0].toUpperCase() + text.slice(1);
