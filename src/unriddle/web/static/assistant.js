// The assistant: the user's game on the left, and what follows from it on the right.
import { address, link, listIn } from "./address.js";
import { adviceFor, aimOf, candidatesOf, contradictionOf, moveOf, solvedIn } from "./advice.js";
import { alternatives } from "./alternatives.js";
import { post, waiting } from "./api.js";
import { isBalance, withPansAsPlaced, withWeighings } from "./balance.js";
import { inStep, lackOf } from "./boards.js";
import { composer } from "./composer.js";
import { deadEndOf, NO_ROW_FITS, stakesForm, stakesOf, whyStop } from "./diagnosis.js";
import { announce, fill, h, inSight } from "./dom.js";
import { rulesOf } from "./named.js";
import { picker } from "./picker.js";
import { code, inWords, reply, row, split } from "./pieces.js";
import { review } from "./review.js";
import { hasShareText, shareForm } from "./share.js";
import { parseSpec } from "./spec.js";
import { canUndo, change, current, go, record, switchGame, undo } from "./state.js";
import { DOUBLE_TAP_MS, ignoreSecondTap } from "./taps.js";
import { count, field, firstOf, heading, number, problem, select, tick } from "./widgets.js";
import { reworded } from "./wording.js";

const OBJECTIVES = { "": "The game's usual", average: "Best on average", worst: "Best at worst", "worst-then-average": "Worst, then average" };
const TIME_LIMITS = { "": "Up to 5 seconds", 1: "1 second", 20: "20 seconds" };
const MOST_REPAIRS = 8;

/** Rows that were entered for another version of the file, another sheet or another terminal count only on request. */
function offerOf(game, move) {
  const rows = listIn(current().aside);
  if (!rows) return null;
  const [noun, subject] = game.table ? ["answer", "another version or sheet of this file"] : ["row", "another terminal"];
  const them = rows.length === 1 ? "it" : "them";
  const choice = (label, next) => h("button.small", { onclick: () => move(next, { also: { aside: null } }) }, label);
  return h(".notice.stack.tight", h("p", `This is a new game. You entered ${count(rows.length, noun)} for ${subject}.`), h(".line", choice(`Use ${them} here`, rows), choice(`Forget ${them}`, [])));
}

export async function assistant(root, parameters, signal) {
  const spec = parameters.get("game");
  root.append(heading("Assistant", "Enter each guess with the reply that it got."), await picker(spec, switchGame));
  if (spec === "fallout") return; // the picker asks for its words
  const game = withWeighings(await post("game", { game: spec }, signal));
  signal.throwIfAborted();
  // `rows` are those that are drawn. The state is read from its owner.
  let rows = current().rows, position = null, failure = null, doubts = [], editing = null, opened = null;
  let advising, advised, resume, weighing, moves = 0, removedAt = -Infinity;

  const tools = h(".line"), list = h("ol.rows", { "aria-label": "Moves", tabindex: -1 }), preview = h(".stack"), caveats = h(".stack.tight");
  const advice = h("section.card.advice"), candidates = h("section.card");
  const hint = h(".stack.tight.hint");
  const entry = composer(game, { replying: true, action: "Add row", submit, drafted });
  const dock = h(".stack.tight", caveats, hint, entry.element);
  const refused = (state = current()) => state.refused?.split(" ") ?? [];
  const grading = !game.lies && review(spec, game, refused, signal);
  const measure = (name, text) => move([...rows, [name, text]], { strict: true });
  const actions = { use, measure, answer: (guess, text) => move([...rows, [guess, text]]), refuse: (word) => strike([...refused(), word]) };

  async function submit(guess, answer) {
    await move(editing === null ? [...rows, [guess, answer]] : rows.with(editing, [guess, answer]), { strict: true });
  }

  const strike = (words) => move(rows, { also: { refused: words.join(" ") } });

  function startAgain() {
    const fresh = { refused: null, aside: null, grade: null };
    if (parseSpec(spec).family === "fallout") go("assistant", { ...current(), ...fresh, game: "fallout", rows: [] });
    else move([], { also: fresh });
  }

  /**
   * Sets the rows, and whatever is in `also`, as one step. If `strict`, a row that cannot be read is thrown back to the
   * composer. A contradiction is kept, to be marked.
   */
  async function move(entered, { strict, also } = {}) {
    const turn = ++moves, isFirst = turn === 1, next = isFirst ? entered : inStep(game, entered), before = current();
    const changes = { grade: null, ...(next.length > 0 && { aside: null }), ...also };
    if (!isFirst) ignoreSecondTap();
    advising?.abort(); // on the static site, the position would wait for it
    const result = await post("position", { game: spec, history: next, exclude: refused({ ...before, ...also }) }, signal).catch((error) => error);
    if (turn !== moves) return;
    if (signal.aborted) {
      // Leaving for another view loses no row.
      if (!isFirst && address().view !== "assistant") record("assistant", { ...before, rows: next, ...changes });
      return;
    }
    if (strict && result instanceof Error && result.kind !== "contradiction") {
      resume?.();
      throw result;
    }
    failure = result instanceof Error ? result : null;
    position = failure ? null : withPansAsPlaced(game, result, next);
    rows = position?.history ?? next;
    change(isFirst ? { rows } : { rows, ...changes }, isFirst);
    if (grading) grading.draw();
    const focused = document.activeElement;
    if (editing !== null && !strict) entry.set();
    [editing, opened, doubts] = [null, null, []];
    if (position && game.boards) entry.skip(position.boards.map((board) => !board.candidates));
    drawBoard();
    fill(candidates, position && (!position.over || game.noisy) && candidatesOf(game, position, use));
    advise(turn > 1 || rows.length > 0);
    // The control that was used may be gone, and the keyboard should stay at the board.
    if (focused !== document.body && !focused.checkVisibility() && !tools.contains(document.activeElement)) list.focus({ preventScroll: true });
  }

  /** In one column the advice is far below, so the board repeats it, and with `reveal` keeps it in sight. */
  function tell(long, short, reveal) {
    fill(advice, long);
    fill(hint, short);
    if (reveal && hint.checkVisibility()) dock.scrollIntoView({ block: "nearest" });
  }

  function ending(size, { answer, notes } = position) {
    const title = game.noisy ? "Stop testing" : game.table ? "The answer" : solvedIn(game, position.length, rows);
    const outcome = position.nearest ? deadEndOf(position) : [h("h2", title), code(game, answer, { size })];
    return [outcome, notes.map((note) => h("p", note)), h(".line", h("button.primary", { onclick: startAgain }, game.table ? "Start again" : "New game"))];
  }

  /** Where the turns cannot be promised, the error holds the advice with the best chance. */
  async function adviceOf(request, both) {
    const result = await post("advise", request, both).catch((error) => {
      if (!error.guess) throw error;
      return { ...error, notices: [], isBestChance: true };
    });
    if (request.max_guesses) result.turns_left = Math.max(request.max_guesses - rows.length, 0);
    if (request.max_guesses && !result.isBestChance) result.chance = result.worst == null ? null : 1;
    result.aim = aimOf(game, request, result);
    result.notices = result.notices.filter((notice) => !position.widened.includes(notice));
    const weighed = await post("position", { game: spec, history: rows, exclude: request.exclude, guess: result.guess }, both).catch(() => null);
    both.throwIfAborted();
    return [result, weighed?.split?.cells];
  }

  /** Ends the advice that is awaited, and gives the signal for the next. `resume` takes it up again after a refused move. */
  function renewed() {
    advising?.abort();
    advising = new AbortController();
    return AbortSignal.any([signal, advising.signal]);
  }

  async function advise(reveal) {
    if (!position && !failure) return; // the first position is on its way, and will ask
    advised = resume = null;
    const both = renewed();
    if (failure) {
      announce(reworded(failure.message.split("\n")[0]));
      const isContradiction = failure.kind === "contradiction";
      return tell(isContradiction ? contradictionOf(failure, rows) : problem(failure), problem(isContradiction ? { message: "No secret fits. Check the rows above." } : failure), reveal);
    }
    if (position.over) {
      announce(position.nearest ? NO_ROW_FITS : `Solved: ${inWords(game, position.answer)}`);
      return tell(ending("large"), ending("medium"), reveal);
    }
    tell([h("h2", `Next ${game.guess_words[0]}`), waiting("Searching…")], waiting("Searching…"), reveal);
    resume = () => advise(false);
    const settings = current();
    const options = { objective: settings.objective || null, consistent: !!settings.consistent, time_limit: +settings.time || null, max_guesses: +settings.turns || null };
    const request = { game: spec, history: rows, exclude: refused(), ...options, ...(game.noisy && stakesOf(settings)) };
    try {
      const [result, cells] = await adviceOf(request, both);
      advised = result.guess;
      resume = null;
      if (advised === null) {
        // With errors or chances it can be best to stop.
        const end = { answer: result.answer, notes: [...result.notices, whyStop(result, settings.accuracy), ...(result.notes ?? [])] };
        announce(`Stop testing. The likeliest is ${end.answer}.`);
        return tell(ending("large", end), ending("medium", end), reveal);
      }
      tell(adviceFor(game, result, cells, actions, options.consistent), moveOf(game, result, actions, "medium"), reveal && inSight(hint));
      announce(`${position.nearest ? "No row fits" : count(result.candidates, "candidate")}. Try ${inWords(game, result.guess)}.`);
      doubts = result.doubts ?? [];
      if (doubts.length) drawBoard();
      const place = advice.querySelector(".alternatives");
      resume = async () => {
        const own = renewed(), others = await alternatives(game, request, result, use, own);
        if (own.aborted) return;
        resume = null;
        fill(place, others);
      };
      await resume();
    } catch (error) {
      if (!both.aborted) tell(problem(error), problem(error), reveal);
    }
  }

  function use(guess) {
    editing = null;
    drawBoard();
    entry.set(guess);
    entry.focus();
  }

  async function drafted(guess) {
    weighing?.abort();
    fill(preview);
    if (!guess || guess === advised || editing !== null || !position || !(game.symbols || game.questions) || isBalance(game) || game.noisy) return;
    weighing = new AbortController();
    // A draft may well be no legal guess. That is said when it is submitted.
    const result = await post("position", { game: spec, history: rows, exclude: refused(), guess }, weighing.signal).catch(() => null);
    if (result?.split?.cells) fill(preview, h("section.card", h("h3", `How ${result.split.guess} would split the candidates`), split(game, result.split.cells)));
  }

  function edit(index) {
    editing = editing === index ? null : index;
    drawBoard();
    if (editing === null) return entry.set();
    entry.set(...rows[index], `Save row ${index + 1}`);
    entry.focus();
  }

  function remarks(index, suspect) {
    const doubt = doubts.find((one) => one.row === index + 1);
    const repair = (text) => h("button.small", { onclick: () => move(rows.with(index, [rows[index][0], text])) }, reply(game, text));
    return [
      suspect && h(".remark.line", h("strong", "⚠ Suspect."), suspect.replies.length > 0 && "It could have been", firstOf(suspect.replies.map(repair), MOST_REPAIRS)),
      lackOf(game, rows[index][1]) && h("p.remark.soft", lackOf(game, rows[index][1])),
      doubt && h("p.remark.soft", { true: "Must be true.", lie: "Must be a lie." }[doubt.verdict] ?? `A lie for ${count(doubt.candidates, "candidate")}.`),
      opened === index && h(".remark.stack.tight", h("h3", `How it split ${count(position.steps[index].before, "candidate")}`), split(game, position.steps[index].cells)),
    ];
  }

  /** The second tap of a double tap lands on the row that has moved up. Not every browser counts taps. A key press has no `detail`. */
  function remove(index, { detail, timeStamp }) {
    if (detail && timeStamp - removedAt < DOUBLE_TAP_MS) return;
    removedAt = timeStamp;
    move(rows.toSpliced(index, 1));
  }

  function drawRow(pair, index) {
    const step = position?.steps[index], suspect = failure?.suspects?.find((one) => one.row === index + 1);
    const tool = (label, sign, onclick, more) => h("button.icon", { "aria-label": `${label} row ${index + 1}`, title: label, "data-key": label + index, onclick, ...more }, sign);
    function toggle() {
      opened = opened === index ? null : index;
      drawBoard();
    }
    const after = h(
      "span.after",
      step?.after != null && !game.boards && !game.noisy && h("span.soft", `${number(step.after)} left`),
      step?.cells && !game.noisy && tool("Split of", "≡", toggle, { "aria-expanded": opened === index }),
      tool("Edit", "✎", () => edit(index), { "aria-pressed": editing === index }),
      tool("Remove", "×", (event) => remove(index, event)),
    );
    const element = row(game, index, pair, after, remarks(index, suspect));
    element.classList.toggle("suspect", !!suspect || failure?.row === index + 1);
    element.classList.toggle("editing", editing === index);
    return element;
  }

  function drawTools() {
    const tool = (label, isOn, onclick) => h("button.small", { disabled: !isOn, "data-key": label, onclick }, label);
    fill(tools, tool("Undo", canUndo(), undo), tool("Clear", rows.length > 0, () => move([])));
  }

  function drawBoard() {
    const allow = (word) => h("button.chip.small", { "aria-label": `Allow ${word} again`, onclick: () => strike(refused().filter((other) => other !== word)) }, word, " ×");
    drawTools();
    const cautions = position?.nearest ? [NO_ROW_FITS] : position?.widened;
    fill(caveats, offerOf(game, move), cautions?.map((text) => h("p.notice", reworded(text))), refused().length > 0 && h(".line", h("span.label", "Refused"), refused().map(allow)));
    fill(list, rows.map(drawRow));
    entry.element.hidden = !!position?.over && !position.nearest && editing === null;
  }

  const setting = (name) => ({ target }) => {
    change({ [name]: target.type === "checkbox" ? (target.checked ? "yes" : "") : target.value });
    advise();
  };
  addEventListener("recorded", drawTools, { signal });
  const settings = { objective: "", consistent: "", time: "", turns: "", ...current() };
  const isSet = !!(settings.objective || settings.consistent || settings.time || settings.turns);
  const options = h("details", { open: isSet }, h("summary", "Kind of advice"), h(
    ".stack",
    h(".fields", !game.noisy && field("Objective", select(OBJECTIVES, settings.objective, setting("objective"))), field("Think for", select(TIME_LIMITS, settings.time, setting("time"))), !game.turns && field("Turns in your game", h("input", { type: "number", min: 1, value: settings.turns, placeholder: "no limit", onchange: setting("turns") }))),
    !game.noisy && tick("Advise only what could be the secret", h("input", { type: "checkbox", checked: !!settings.consistent, onchange: setting("consistent") })),
  ));
  const reading = (text) => h("a.soft", { href: link("sheet", { game: spec }) }, text);
  const rules = game.table ? reading("See how the table was read, or make its key") : h("p.soft.rules", rulesOf(spec, game), " ", game.attributes && parseSpec(spec).family === "table" && reading("See how they are compared"));
  const sharing = hasShareText(game) ? shareForm(spec, (shared) => move(shared, { strict: true }), signal) : null;
  entry.element.onpaste = sharing?.offer;
  const stakes = game.noisy && stakesForm(settings, (chosen) => {
    change(chosen);
    advise();
  });
  const board = h("section.card", h(".line.spread", h("h2", "Your game"), tools), rules, list, dock, sharing?.element, options);
  root.append(h(".columns", h(".stack", board, preview), h(".stack", advice, candidates, stakes, grading?.element)));
  fill(advice, waiting("Listing the candidates…"));
  await move(rows);
}
