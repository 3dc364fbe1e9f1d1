// What becomes of a view's state when the rules of its game change.
import { isEarlierText, keep, recallInTab } from "./shelf.js";
import { parseSpec, writeSpec } from "./spec.js";

const isJob = (key) => key.startsWith("job");
const OF_THE_ROWS = { rows: [], refused: null, seed: null, resigned: null, lost: null, named: null, ahead: null };

export const hasJob = (state) => Object.keys(state).some((key) => isJob(key) && state[key]);
export const hasWork = (state) => state.rows.length > 0 || hasJob(state) || !!state.strategy;

/** The editor's game with the text that it has now. Any other spec stays as it is. */
export function withLatestText(spec) {
  const parts = parseSpec(spec);
  if (!isEarlierText(parts.argument)) return spec;
  return writeSpec({ ...parts, argument: keep("my.game", recallInTab("draft"), "draft") });
}

/** Rows are about one sheet of one version of a table, or about one terminal. Other rules only change how they are read. */
function subjectOf(spec) {
  const { family, argument, options } = parseSpec(spec);
  if (family === "table") return `${argument} ${options.sheet ?? ""}`;
  return family === "fallout" ? options.answers : null;
}

/** Searches and the grade were for the old rules. Rows about another subject are set aside, for the assistant to offer. */
export function carried(view, state, game) {
  if (state.game === game) return state;
  const kept = Object.entries(state).filter(([key]) => !isJob(key) && key !== "grade");
  const next = { ...Object.fromEntries(kept), game };
  if (subjectOf(state.game) === subjectOf(game)) return next;
  if (view === "assistant" && state.rows.length) next.aside = JSON.stringify(state.rows);
  return { ...next, ...OF_THE_ROWS };
}
