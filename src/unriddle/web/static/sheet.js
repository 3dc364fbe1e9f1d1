// A spreadsheet: how each row and column was read, the controls that correct it, and its key.
import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { downloads } from "./downloads.js";
import { FIELD_ROLES, RECORD_ROLES, withFieldRole, withReading, withRecordRole, withTransposed } from "./roles.js";
import { search } from "./searches.js";
import { fileName, keep } from "./shelf.js";
import { parseSpec, writeSpec } from "./spec.js";
import { linkTo, openGame, setRules } from "./state.js";
import { count, field, figures, heading, problem, proof, readUpload, select, tick, upload } from "./widgets.js";
import { amount, qualified } from "./wording.js";

const KEY_SECONDS = 20;
const KEY_NOTATIONS = ["html", "key", "svg"];

const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** Takes a file that is chosen, or dropped anywhere on the page while `signal` lasts. */
export function dropZone(signal) {
  const message = h(".stack");
  function take(content, name) {
    if (/\.(csv|tsv|xls[xmb]?|ods)$/i.test(name)) openGame("sheet", keep(name, content));
    else fill(message, problem({ message: `${name} is no spreadsheet. Save it as .xlsx, .ods or .csv.` }));
  }
  async function drop(event) {
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (file) take(await readUpload(file), file.name);
  }
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", drop, { signal });
  const text = "Drop a spreadsheet here, with a row for each fault, species or suspect and a column for each question.";
  return h(".drop", h("p", text), upload("Choose a spreadsheet", take), message);
}

function switches({ argument, options }, change) {
  const box = (name, on, label, update = (value) => ({ ...options, [name]: value })) => {
    const onchange = ({ target }) => change(update(target.checked ? on : ""));
    return tick(label, h("input", { type: "checkbox", checked: options[name] === on, "data-key": name, onchange }));
  };
  const text = (name, label, placeholder) => {
    const onchange = ({ target }) => change({ ...options, [name]: target.value.replaceAll(",", " ").trim() });
    return field(label, h("input", { value: options[name] ?? "", placeholder, "data-key": name, onchange }));
  };
  return [
    h(".fields", !/\.[ct]sv$/i.test(argument) && text("sheet", "Sheet, by name or number", "the first with a table"), text("empty", "An empty cell means", "such as no, or unknown")),
    box("transpose", "yes", "The questions are the rows", (value) => withTransposed(options, value)),
    box("cells", "literal", "Every cell is one reply, even “red or blue” and “?”"),
  ];
}

/** Each place with several plausible readings, and a button for each of those. */
function ambiguities(grid, options, change) {
  const reading = ({ option, meaning }) => h("button", { onclick: () => change(withReading(options, option)) }, capital(meaning));
  const one = ({ place, cause, readings }) => h(".stack", { role: "group", "aria-label": cause }, h("p", `Row ${place.line}: ${cause}`), h(".line", readings.map(reading)));
  return h(".stack", h("h3", "What does the table mean?"), grid.ambiguities.map(one));
}

function gridOf(grid, options, change) {
  function chooser(isRow, index) {
    const details = (isRow ? grid.row_details : grid.column_details)[index];
    if (!details) return h("span.soft", isRow ? "Title" : "");
    const isField = isRow === grid.transposed;
    const labels = isField ? FIELD_ROLES : RECORD_ROLES;
    const offered = Object.entries(labels).filter(([name]) => !["title", "step"].includes(name) || details.role === name);
    const onchange = ({ target }) => change(isField ? withFieldRole(options, grid, details, target.value) : withRecordRole(options, details, target.value));
    const control = select(Object.fromEntries(offered), details.role, onchange);
    control.ariaLabel = `${isRow ? "Row" : "Column"} ${index + 1}`;
    control.dataset.key = control.ariaLabel;
    return control;
  }
  const line = (cells, index) => h(
    "tr",
    { "data-role": grid.row_roles[index] },
    h("th", { scope: "row" }, chooser(true, index)),
    cells.map((cell, column) => h("td", { "data-role": grid.column_roles[column], title: cell }, cell)),
  );
  const head = h("tr", h("td"), grid.column_roles.map((_, index) => h("th", { scope: "col" }, chooser(false, index))));
  return [
    h(".scroll.grid", { tabindex: 0, role: "group", "aria-label": "The table" }, h("table", h("thead", head), h("tbody", grid.rows.map(line)))),
    grid.row_roles.length > grid.rows.length && h("p.soft", `The first ${grid.rows.length} of ${count(grid.row_roles.length, "row")} are shown. All are used.`),
  ];
}

function keyOf({ id, game, result }, signal) {
  const hasCosts = result.cost != null;
  return [
    h(".line.spread", h("h2", "The key"), proof(result.optimal, qualified(result, hasCosts ? "Proved cheapest" : "Proved shortest"), "Best found, not proved")),
    figures({ "Cost on average": amount(result.cost), "Questions on average": result.average.toFixed(2), "Questions at worst": result.worst }),
    downloads({ job: id }, game, KEY_NOTATIONS.filter((to) => result.notations.includes(to)), signal),
  ];
}

function nextSteps(spec, signal) {
  const output = h(".stack");
  async function makeKey() {
    if (output.querySelector(".waiting")) return;
    try {
      const job = await search({ game: spec, time_limit: KEY_SECONDS }, output, signal);
      if (job) fill(output, keyOf(job, signal));
    } catch (error) {
      fill(output, problem(error));
    }
  }
  const ask = h("a.button.primary", { href: linkTo("assistant", spec) }, "Answer the questions");
  return h("section.card", h(".line", ask, h("button", { onclick: makeKey }, "Make the key")), output);
}

export async function sheet(root, parameters, signal) {
  const spec = parameters.get("game") ?? "";
  const parts = parseSpec(spec);
  root.append(heading("My spreadsheet", "See how it was read. Tap the label of a row or column to correct it."));
  if (parts.family !== "table") return root.append(dropZone(signal));
  const change = (options) => setRules(writeSpec({ ...parts, options }));
  const grid = await post("table", { game: spec }, signal).catch((error) => ({ problem: error.message }));
  root.append(h(
    ".stack",
    h(
      "section.card",
      h("h2", fileName(parts.argument)),
      grid.ambiguities?.length ? ambiguities(grid, parts.options, change) : grid.problem && problem({ message: grid.problem }),
      switches(parts, change),
      grid.rows && gridOf(grid, parts.options, change),
      grid.reading?.length > 0 && h("details", h("summary", "How it was read"), h("ul", grid.reading.map((sentence) => h("li", sentence)))),
    ),
    !grid.problem && nextSteps(spec, signal),
    dropZone(signal),
  ));
}
