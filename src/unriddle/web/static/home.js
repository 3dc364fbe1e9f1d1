// The first screen.
import { link } from "./address.js";
import { h } from "./dom.js";
import { NAMED } from "./named.js";
import { legend, row } from "./pieces.js";
import { dropZone } from "./dropping.js";
import { linkAsLeft, tabLink } from "./state.js";

const PEGS = { board: "pegs", length: 4, symbols: [..."123456"] };
const SAMPLE = [["1122", "1A0B"], ["1344", "0A1B"], ["3526", "1A2B"], ["1462", "1A1B"], ["3632", "4A0B"]];
const DOORS = [
  ["assistant", "Assistant", "Enter the game you are playing, and get the best next guess with its reason."],
  ["play", "Play", "Break a code set by chance, by game theory or by the devil, then see your grade."],
  ["solve", "Solve", "Search for the best strategy, and watch the two bounds close on a proof."],
  ["tree", "Tree", "Zoom through a whole strategy, follow one secret, or compare two."],
  ["editor", "Game editor", "Describe a game of your own in logic, and use it in every view."],
];

export function home(root, _, signal) {
  const start = (game, name) => h("a", { href: linkAsLeft("assistant", game) }, name);
  root.append(
    h(
      "section.hero",
      h(
        ".stack",
        h("h1", "Find the secret in ", h("em", "the fewest guesses.")),
        h("p.lead", "For ", start("mastermind", "Mastermind"), ", ", start("wordle", "Wordle"), ", ", start("ab", "Bulls and Cows"),
          " or a game of your own, unriddle finds the best move and proves that none is better."),
        h(".line", h("a.button.primary", { href: tabLink("assistant") }, "Help me with a game"), h("a.button", { href: tabLink("play") }, "Let me play one")),
      ),
      h(
        "figure.card.sample",
        h("ol.rows", SAMPLE.map((move, index) => row(PEGS, index, move))),
        h("figcaption.soft", h("a", { href: link("assistant", { game: "mastermind", rows: SAMPLE.slice(0, 2) }) }, "Take over after the second row")),
      ),
    ),
    dropZone(signal),
    h(".doors.games", NAMED.map(({ name, spec, line, sample }) => h("a.card.door", { href: linkAsLeft("assistant", spec) }, h("h2", name), h("p.soft", line), legend(sample)))),
    h("h3", "More to do"),
    h(".doors", DOORS.map(([view, title, text]) => h("a.card.door", { href: tabLink(view) }, h("h2", title), h("p.soft", text)))),
  );
}
