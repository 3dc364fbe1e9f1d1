// The options of a table's spec that give one row or column another role.
// A field is a column and a record a row, or the other way round in a transposed table. `grid` is from /api/table.

export const FIELD_ROLES = {
  names: "Names",
  question: "Question",
  numbers: "Measurement",
  chances: "Chances",
  signs: "Signs",
  step: "Step",
  weights: "How likely",
  notes: "Notes",
  ignored: "Leave out",
};
const RULES = ["costs", "needs", "errors"];
export const RECORD_ROLES = { title: "Title", header: "Headings", secret: "An answer", costs: "Costs", needs: "Needs", errors: "Errors", ignored: "Leave out" };

const FIELD_OPTIONS = ["names", "questions", "numbers", "chances", "signs", "ticks", "weights", "notes", "ignore"];
const OPTION_OF_ROLE = { question: "questions", ignored: "ignore" };
const SINGLE = ["names", "weights"];
const LISTS = [...FIELD_OPTIONS.filter((option) => !SINGLE.includes(option)), "skip", "keep"];

const listed = (value) => (value ? value.split("+") : []);
const adding = (value, item) => [...listed(value), item].join("+");
const removing = (value, item) => listed(value).filter((other) => other !== item).join("+");

/** Fields that the user never chose a role for stay with the reader. */
export function withFieldRole(options, grid, field, role) {
  const fields = (grid.transposed ? grid.row_details : grid.column_details).filter(Boolean);
  const chosen = OPTION_OF_ROLE[role] ?? role;
  const optionOf = (each) => (each === field ? chosen : each.option === chosen && SINGLE.includes(chosen) ? null : each.option);
  const changed = { ...options };
  for (const option of FIELD_OPTIONS) {
    const references = fields.filter((each) => optionOf(each) === option).map((each) => each.reference);
    const words = listed(options[option]).filter((word) => word === "all" || (word === "no" && !references.length));
    changed[option] = [...words, ...references].join("+");
  }
  return changed;
}

export function withRecordRole(options, { role: before, number, reference }, role) {
  const changed = { ...options, skip: removing(options.skip, reference), keep: removing(options.keep, reference) };
  if (RULES.includes(before)) changed[before] = "no";
  if (before === "header" || before === "title") changed.header = "no";
  if (role === "header") return { ...changed, header: `${number}` };
  if (RULES.includes(role)) return { ...changed, [role]: reference };
  const option = role === "secret" ? "keep" : "skip";
  return { ...changed, [option]: adding(changed[option], reference) };
}

/** `text` is what the reader offers, such as ",ignore=Phone". */
export function withReading(options, text) {
  const [option, value] = text.slice(1).split(/=(.*)/s);
  return { ...options, [option]: LISTS.includes(option) ? adding(options[option], value) : value };
}

/** The roles that were chosen make no sense the other way round. */
export const withTransposed = ({ sheet, empty, cells, hidden, encoding }, transpose) => ({ sheet, empty, cells, hidden, encoding, transpose });
