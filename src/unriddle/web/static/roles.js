// A spreadsheet's cells, with a chooser for the role of each row and column. `grid` is from /api/table.
// A field is a column and a record a row, or the other way round in a transposed table.
import { h, part } from "./dom.js";
import { count, select } from "./widgets.js";

const FIELD_ROLES = {
  names: "Names",
  question: "Question",
  ticks: "Ticks",
  numbers: "Measurement",
  chances: "Chances",
  signs: "Signs",
  weights: "How likely",
  notes: "Notes",
  ignored: "Leave out",
};
const ATTRIBUTE_ROLES = {
  names: "Names",
  values: "Equal or not",
  lists: "List",
  numbers: "Higher or lower",
  dates: "Date",
  years: "Year of a date",
  weights: "How likely",
  ignored: "Leave out",
};
/** A row above the headings is left out as it is. */
const TITLE_ROLES = { title: "Title", header: "Headings" };
const RECORD_ROLES = { secret: "An answer", costs: "Costs", needs: "Needs", errors: "Errors", ...TITLE_ROLES, ignored: "Leave out" };
const ATTRIBUTE_RECORD_ROLES = { secret: "An answer", ...TITLE_ROLES, ignored: "Leave out" };
/** A column gets these from the reader or from its questions. They cannot be chosen for one column. */
const FOUND_ROLES = { step: "Step", slots: "Shares values", unread: "Not read yet" };
const OPTION_OF_ROLE = { question: "questions", ignored: "ignore" };
const RECORD_OPTION_OF_ROLE = { secret: "keep", ignored: "skip" };

function fieldChoices({ role, option, comparison, reference }, isAttributeGame) {
  const labels = isAttributeGame ? ATTRIBUTE_ROLES : FIELD_ROLES;
  const own = comparison ?? (option === "ticks" ? option : role);
  const shown = own in labels || own in FOUND_ROLES ? own : "unread";
  return {
    labels: shown in labels ? labels : { [shown]: FOUND_ROLES[shown], ...labels },
    shown,
    choice: (chosen) => `,${OPTION_OF_ROLE[chosen] ?? chosen}=${reference}`,
  };
}

function recordChoices({ role, number, reference }, isAttributeGame) {
  const labels = isAttributeGame ? ATTRIBUTE_RECORD_ROLES : RECORD_ROLES;
  return {
    labels: role === "title" ? TITLE_ROLES : labels,
    shown: role,
    choice: (chosen) => `,${RECORD_OPTION_OF_ROLE[chosen] ?? chosen}=${chosen === "header" ? number : reference}`,
  };
}

function drawn(grid, isAttributeGame, table) {
  function chooser(isRow, index) {
    const details = (isRow ? grid.row_details : grid.column_details)[index];
    if (!details) return h("span.soft", isRow ? "Title" : "");
    const { labels, shown, choice } = (isRow === grid.transposed ? fieldChoices : recordChoices)(details, isAttributeGame);
    const control = select(labels, shown, ({ target }) => table.choose(choice(target.value)));
    control.ariaLabel = `${isRow ? "Row" : "Column"} ${index + 1}`;
    control.dataset.key = control.ariaLabel;
    control.dataset.shown = shown;
    return control;
  }
  const line = (cells, index) => h(
    "tr",
    { "data-role": grid.row_roles[index] },
    h("th", { scope: "row" }, chooser(true, index)),
    cells.map((cell, column) => h("td", { "data-role": grid.column_roles[column], title: cell }, cell)),
  );
  const head = h("tr", h("td"), grid.column_roles.map((_, index) => h("th", { scope: "col" }, chooser(false, index))));
  return h("table", h("thead", head), h("tbody", grid.rows.map(line)));
}

/** The part that scrolls stays, so that a correction far to the right does not lose the place. */
export function gridOf(table) {
  const cells = part();
  const frame = h(".scroll.grid", { tabindex: 0, role: "group", "aria-label": "The table" }, cells.element);
  const remark = h("p.soft");
  function show(grid, options) {
    const isAttributeGame = options.guess === "rows";
    const { scrollLeft, scrollTop } = frame;
    frame.hidden = !grid.rows;
    const data = [grid.rows, grid.row_details, grid.column_details, isAttributeGame];
    cells.show(data, () => grid.rows && drawn(grid, isAttributeGame, table));
    for (const control of frame.querySelectorAll("select")) control.value = control.dataset.shown; // a choice may fail
    frame.scrollTo(scrollLeft, scrollTop);
    const isCut = grid.row_roles?.length > grid.rows?.length;
    remark.textContent = isCut ? `The first ${grid.rows.length} of ${count(grid.row_roles.length, "row")} are shown. All are used.` : "";
  }
  return { element: h(".stack.tight", frame, remark), show };
}
