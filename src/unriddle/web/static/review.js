// Grades a game that was played elsewhere, from its guesses and its answer, or from the rows on the board.
import { listIn } from "./address.js";
import { post, waiting } from "./api.js";
import { fill, h, reveal } from "./dom.js";
import { grades } from "./grades.js";
import { change, current } from "./state.js";
import { field, problem, TYPING } from "./widgets.js";

const SECONDS = 3;

/** The state's `grade` has the guesses and the answer as they were typed. `draw()` shows what follows from it. */
export function review(spec, game, refused, signal) {
  const isTyped = !!game.winning_reply && !game.separator;
  const guesses = h("input", { ...TYPING, placeholder: "as above" });
  const answer = h("input", TYPING);
  const report = h(".stack.grades");
  let grading;
  let isAwaited = false;

  function request() {
    const typed = guesses.value.split(/[\s,;]+/).filter(Boolean);
    const secret = answer.value.trim() || null;
    const { rows, miss_cost } = current();
    if (typed.length && !secret) throw new Error("Enter the answer too. The replies follow from it.");
    if (!typed.length && !rows.length) throw new Error(`Enter your ${game.guess_words[1]} first.`);
    return { game: spec, history: typed.length ? typed : rows, secret, exclude: refused(), miss_cost, time_limit: SECONDS };
  }

  async function draw() {
    const asked = listIn(current().grade);
    if (asked || grading) [guesses.value = "", answer.value = ""] = asked ?? [];
    grading?.abort();
    grading = asked && new AbortController();
    if (!asked) return fill(report);
    const both = AbortSignal.any([signal, grading.signal]);
    details.open = true;
    try {
      const fields = request();
      fill(report, waiting("Comparing each move with the best…"));
      const result = await post("grade", fields, both);
      if (!both.aborted) fill(report, grades(game, result, current().rows));
    } catch (error) {
      if (!both.aborted) fill(report, problem(error));
    }
    if (both.aborted) return;
    if (isAwaited) reveal(report);
    isAwaited = false;
  }

  function onsubmit(event) {
    event.preventDefault();
    change({ grade: JSON.stringify([guesses.value, answer.value]) }, true);
    isAwaited = true;
    draw();
  }

  const fields = isTyped && h(".fields", field("Your guesses, in order", guesses), field(game.boards ? "The answers" : "The answer", answer));
  const form = h("form.stack", { onsubmit }, fields, h(".line", h("button", { type: "submit" }, "Grade it")), report);
  const details = h("details", h("summary", "Grade my game"), form);
  return { element: h("section.card", details), draw };
}
