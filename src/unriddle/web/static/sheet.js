// My spreadsheet: how each row and column was read, the controls that correct it, and what can be made of it.
// A correction redraws only the parts that it changes, so the page keeps its place, its focus and what is being typed.
import { post } from "./api.js";
import { questionsCard } from "./costs.js";
import { ambiguities, correctionList, lostCorrections, readingSwitches, refusal, sheetChooser } from "./corrections.js";
import { fill, h, part, whenReleased } from "./dom.js";
import { dropZone, lostIn, openSheet } from "./dropping.js";
import { keyCard } from "./key.js";
import { gridOf } from "./roles.js";
import { contentOf, fileName, outlastsReload } from "./shelf.js";
import { parseSpec } from "./spec.js";
import { canUndo, change, current, setRules, undo } from "./state.js";
import { heading, problem } from "./widgets.js";

const TOO_LARGE = "This browser has no room to keep the file. After a reload, drop it again: your corrections will be back.";

/** The answer of /api/table. If the sheet cannot even be opened, it has only the problem and the other sheets. */
async function read(spec, signal) {
  try {
    return await post("table", { game: spec }, signal);
  } catch (error) {
    const { argument, options } = parseSpec(spec);
    const first = options.sheet ? await post("table", { game: argument }, signal).catch(() => null) : null;
    return { problem: error.message, sheets: first?.sheets, sheet_references: first?.sheet_references };
  }
}

export async function sheet(root, _, signal) {
  const { family, argument } = parseSpec(current().game ?? "");
  root.append(heading("My spreadsheet", "See how it was read. Tap the label of a row or column to correct it."));
  if (family !== "table") return root.append(dropZone(signal));
  if (contentOf(argument) === undefined) {
    const message = `This browser does not have ${fileName(argument)}. Drop it here, and it is read as before.`;
    return root.append(problem({ message }), dropZone(signal));
  }

  let grid;
  let pending = Promise.resolve();
  const failure = h(".stack");
  const table = {
    signal,
    /** Resolves when what is shown is the reading of the latest corrections. */
    settled: () => pending,
    /** `edit(spec)` gives the corrected spec at once, so that a click straight after typing already has it. */
    edit(edit) {
      adopt(edit(current().game));
      enqueue(() => null);
    },
    /** `choice` is an option for the route to add. It may name a row or column of the grid that is shown. */
    choose: (choice) => enqueue(async () => {
      const asked = current().game;
      const { game } = await post("correct", { game: asked, choice }, signal);
      if (asked === current().game) adopt(game);
      else table.choose(choice);
    }),
  };

  function adopt(spec) {
    if (signal.aborted || spec === current().game) return;
    setRules(spec, false);
    key.forget();
  }

  function enqueue(step) {
    pending = pending.then(async () => {
      fill(failure);
      await Promise.resolve(step()).catch((error) => fill(failure, problem(error)));
      await refresh();
    });
  }

  async function refresh() {
    if (signal.aborted) return;
    const spec = current().game;
    const answer = await read(spec, signal);
    await whenReleased();
    if (signal.aborted || spec !== current().game) return;
    grid = answer;
    draw();
  }

  function accept() {
    change({ lost: null }, true);
    draw();
  }

  const undoButton = h("button.small", { onclick: undo }, "Undo");
  const [alerts, sheets, corrections, sentences] = [part(), part(), part(), part("ul")];
  const details = h("details", h("summary", "How it was read"), sentences.element);
  const switches = readingSwitches(table);
  const cells = gridOf(table);
  const questions = questionsCard(table);
  const key = keyCard(table);

  function draw() {
    const { game, lost } = current();
    const { options } = parseSpec(game);
    undoButton.disabled = !canUndo();
    alerts.show([lost, grid.problem], () => [
      lost && lostCorrections(lostIn({ lost }).texts, accept),
      grid.ambiguities?.length ? ambiguities(grid, table) : grid.problem && refusal(grid, table),
    ]);
    sheets.show([grid.sheets, grid.sheet], () => sheetChooser(grid, (chosen) => openSheet(argument, chosen)));
    switches.show(options);
    cells.show(grid, options);
    corrections.show(game, () => correctionList(game, grid, table));
    sentences.show(grid.reading, () => grid.reading?.map((sentence) => h("li", sentence)));
    details.hidden = !grid.reading?.length;
    questions.show(grid, options);
    key.show(grid, options, Boolean(lost));
  }

  await refresh();
  root.append(
    h(
      "section.card",
      h(".line.spread", h("h2", fileName(argument)), undoButton),
      !outlastsReload(argument) && h("p.notice", { role: "status" }, TOO_LARGE),
      failure,
      alerts.element,
      sheets.element,
      switches.element,
      cells.element,
      corrections.element,
      details,
    ),
    questions.element,
    key.element,
    dropZone(signal),
  );
}
