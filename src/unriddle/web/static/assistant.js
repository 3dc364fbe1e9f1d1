// The assistant: the user's game on the left, and what follows from it on the right.
import { go, record, rowsOf } from "./address.js";
import { adviceFor, candidatesOf, contradictionOf } from "./advice.js";
import { post, waiting } from "./api.js";
import { composer } from "./composer.js";
import { announce, fill, h } from "./dom.js";
import { picker, USUAL_GAME } from "./picker.js";
import { code, reply, row, split } from "./pieces.js";
import { count, field, heading, number, problem, select, tick } from "./widgets.js";

const OBJECTIVES = { "": "The game's usual", average: "Best on average", worst: "Best at worst", "worst-then-average": "Worst, then average" };
const TIME_LIMITS = { "": "5 seconds", 1: "1 second", 20: "20 seconds" };
const MOST_REPAIRS = 8;

export async function assistant(root, parameters, signal) {
  const spec = parameters.get("game") ?? USUAL_GAME;
  root.append(heading("Assistant", "Enter each guess with the reply that it got."), await picker(spec, (game) => go("assistant", { game })));
  const game = await post("game", { game: spec }, signal);
  const settings = Object.fromEntries(["objective", "consistent", "time"].map((name) => [name, parameters.get(name) ?? ""]));
  let rows = rowsOf(parameters), position = null, failure = null, doubts = [], editing = null, opened = null;
  let advising, advised, weighing, moves = 0;

  const tools = h(".line"), list = h("ol.rows", { "aria-label": "Moves", tabindex: -1 }), preview = h(".stack");
  const advice = h("section.card.advice"), candidates = h("section.card");
  const hint = h("button.hint", { onclick: () => use(advised) });
  const entry = composer(game, { replying: true, action: "Add row", submit, drafted });
  const save = () => record("assistant", { game: spec, ...settings, rows });

  async function submit(guess, answer) {
    await move(editing === null ? [...rows, [guess, answer]] : rows.with(editing, [guess, answer]), true);
  }

  /** If `strict`, a row that cannot be read is thrown back to the composer. A contradiction is kept, to be marked. */
  async function move(next, strict = false) {
    const turn = ++moves;
    const result = await post("position", { game: spec, history: next }, signal).catch((error) => error);
    if (signal.aborted || turn !== moves) return;
    failure = result instanceof Error ? result : null;
    if (strict && failure && failure.kind !== "contradiction") throw failure;
    position = failure ? null : result;
    rows = position?.history ?? next;
    [editing, opened, doubts] = [null, null, []];
    if (turn > 1) save();
    const focused = document.activeElement;
    entry.set();
    drawBoard();
    fill(candidates, position && !position.over && candidatesOf(game, position, use));
    advise();
    // The control that was used may be gone, and the keyboard should stay at the board.
    if (focused !== document.body && !focused.checkVisibility() && !tools.contains(document.activeElement)) {
      (position?.over ? advice.querySelector("button") : list).focus({ preventScroll: true });
    }
  }

  async function advise() {
    advising?.abort();
    advised = null;
    fill(hint);
    const own = (advising = new AbortController());
    if (failure) {
      announce(failure.message);
      return fill(advice, failure.kind === "contradiction" ? contradictionOf(failure, rows) : problem(failure));
    }
    if (position.over) {
      announce(`Solved: ${position.answer}`);
      return fill(advice, h("h2", `Solved in ${count(rows.length, ...game.guess_words)}`), code(game, position.answer, { size: "large" }), h(".line", h("button.primary", { onclick: () => move([]) }, "New game")));
    }
    fill(advice, h("h2", `Next ${game.guess_words[0]}`), waiting("Searching…"));
    const options = { objective: settings.objective || null, consistent: !!settings.consistent, time_limit: +settings.time || null };
    try {
      const result = await post("advise", { game: spec, history: rows, ...options }, AbortSignal.any([signal, own.signal]));
      advised = result.guess;
      fill(advice, adviceFor(game, result, use, options.consistent));
      fill(hint, "Advice", code(game, advised, { size: "little" }), h("span", "Use"));
      announce(`${count(result.candidates, "candidate")}. Try ${result.guess}.`);
      doubts = result.doubts ?? [];
      if (doubts.length) drawBoard();
    } catch (error) {
      if (!own.signal.aborted) fill(advice, problem(error));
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
    if (!guess || guess === advised || editing !== null || !position || !(game.symbols || game.questions)) return;
    weighing = new AbortController();
    // A draft may well be no legal guess. That is said when it is submitted.
    const result = await post("position", { game: spec, history: rows, guess }, weighing.signal).catch(() => null);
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
      suspect && h(".remark.line", h("strong", "⚠ Suspect."), suspect.replies.length > 0 && "It could have been", suspect.replies.slice(0, MOST_REPAIRS).map(repair)),
      doubt && h("p.remark.soft", { true: "Must be true.", lie: "Must be a lie." }[doubt.verdict] ?? `A lie for ${count(doubt.candidates, "candidate")}.`),
      opened === index && h(".remark.stack.tight", h("h3", `How it split ${count(position.steps[index].before, "candidate")}`), split(game, position.steps[index].cells)),
    ];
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
      step?.after != null && h("span.soft", `${number(step.after)} left`),
      step?.cells && tool("Split of", "≡", toggle, { "aria-expanded": opened === index }),
      tool("Edit", "✎", () => edit(index), { "aria-pressed": editing === index }),
      tool("Remove", "×", () => move(rows.toSpliced(index, 1))),
    );
    const element = row(game, index, pair, after, remarks(index, suspect));
    element.classList.toggle("suspect", !!suspect || failure?.row === index + 1);
    element.classList.toggle("editing", editing === index);
    return element;
  }

  function drawBoard() {
    const tool = (label, next) => h("button.small", { disabled: !rows.length, "data-key": label, onclick: () => move(next) }, label);
    fill(tools, tool("Undo", rows.slice(0, -1)), tool("Clear", []));
    fill(list, rows.map(drawRow));
    entry.element.hidden = !!position?.over && editing === null;
  }

  const setting = (name) => ({ target }) => {
    settings[name] = target.type === "checkbox" ? (target.checked ? "yes" : "") : target.value;
    save();
    advise();
  };
  const options = h("details", h("summary", "Rules and kind of advice"), h(
    ".stack",
    h("p.soft", game.rules.join(" ")),
    h(".fields", field("Objective", select(OBJECTIVES, settings.objective, setting("objective"))), field("Think for", select(TIME_LIMITS, settings.time, setting("time")))),
    tick("Advise only what could be the secret", h("input", { type: "checkbox", checked: !!settings.consistent, onchange: setting("consistent") })),
  ));
  const board = h("section.card", h(".line.spread", h("h2", "Your game"), tools), list, hint, entry.element, options);
  root.append(h(".columns", h(".stack", board, preview), h(".stack", advice, candidates)));
  fill(advice, waiting("Listing the candidates…"));
  await move(rows);
}
