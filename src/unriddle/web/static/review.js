// Grades a game that was played elsewhere, from its guesses and its answer, or from the rows on the board.
import { post, waiting } from "./api.js";
import { fill, h } from "./dom.js";
import { grades } from "./grades.js";
import { field, problem } from "./widgets.js";

const SECONDS = 3;
const TYPING = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };

/** `rowsNow()` gives the rows of the board, and `refused()` the guesses that the player struck. */
export function review(spec, game, rowsNow, refused, signal) {
  const isTyped = !!game.winning_reply && !game.separator;
  const guesses = h("input", { ...TYPING, placeholder: "those on the board" });
  const answer = h("input", TYPING);
  const report = h(".stack.grades");
  let asked = 0;

  function request() {
    const typed = guesses.value.split(/[\s,;]+/).filter(Boolean);
    const secret = answer.value.trim() || null;
    if (typed.length && !secret) throw new Error("Enter the answer too. The replies follow from it.");
    if (!typed.length && !rowsNow().length) throw new Error(`Enter your ${game.guess_words[1]} first.`);
    return { game: spec, history: typed.length ? typed : rowsNow(), secret, exclude: refused(), time_limit: SECONDS };
  }

  async function onsubmit(event) {
    event.preventDefault();
    const own = ++asked;
    try {
      const fields = request();
      fill(report, waiting("Comparing each move with the best…"));
      const result = await post("grade", fields, signal);
      if (own === asked) fill(report, grades(game, result));
    } catch (error) {
      if (own === asked) fill(report, problem(error));
    }
  }

  const fields = isTyped && h(".fields", field("Your guesses, in order", guesses), field(game.boards ? "The answers" : "The answer", answer));
  const form = h("form.stack", { onsubmit }, fields, h(".line", h("button", { type: "submit" }, "Grade it")), report);
  return h("section.card", h("details", h("summary", "Grade my game"), form));
}
