// The controls that correct a spreadsheet as a whole, and the corrections so far.
// `grid` is from /api/table, and `table` takes the corrections: see sheet.js.
import { h } from "./dom.js";
import { readingsIn, withAnswers } from "./hints.js";
import { withoutMarks } from "./plain.js";
import { optionsIn, withOption, withoutOption } from "./spec.js";
import { field, problem, select, tick } from "./widgets.js";
import { capital, reworded } from "./wording.js";

/** These hold for the file whichever way it lies. */
const OF_THE_FILE = ["sheet", "encoding", "hidden", "empty", "unknown", "misfits", "decimal", "cells", "guess", "lies"];
/** These say where the table lies, which is the same in a diagnosis and in an attribute game. */
const OF_THE_LAYOUT = [
  ...["sheet", "encoding", "hidden", "empty", "unknown", "misfits", "decimal", "lies"],
  ...["transpose", "header", "skip", "keep", "costs", "needs", "names", "weights", "ignore"],
];

const keeping = (spec, names) => withoutOption(spec, (option) => !names.includes(option));

export function sheetChooser({ sheets, sheet, sheet_references: references }, choose) {
  if (!(sheets?.length > 1)) return null;
  const labels = { ...(!sheet && { "": "Choose…" }), ...Object.fromEntries(sheets.entries()) };
  const onchange = ({ target }) => choose(references[target.value]);
  const control = select(labels, sheet ? sheets.indexOf(sheet) : "", onchange);
  control.dataset.key = "sheet";
  return h(".fields", field("Sheet", control));
}

/** `show(options)` brings the controls up to date without replacing any. */
export function readingSwitches(table) {
  function box(name, on, off, kept) {
    const edit = (spec) => withOption(kept ? keeping(spec, kept) : spec, name, input.checked ? on : off);
    const input = h("input", { type: "checkbox", "data-key": name, onchange: () => table.edit(edit) });
    return input;
  }
  function text(name, placeholder, written) {
    const edit = (spec) => withOption(spec, name, written(input.value));
    const input = h("input", { placeholder, "data-key": name, onchange: () => table.edit(edit) });
    return input;
  }
  const turned = box("transpose", "yes", "no", OF_THE_FILE);
  const attributes = box("guess", "rows", "", OF_THE_LAYOUT);
  const literal = box("cells", "literal", "");
  const empty = text("empty", "such as no, or unknown", (value) => value.replaceAll(",", " ").trim());
  const scales = (value) => value.split(";").map((scale) => scale.trim().split(/\s*,\s*/).join("+"));
  const order = text("order", "such as small, medium, large", scales);
  const orderField = field("Words that have an order, lowest first", order);
  const literalTick = tick("Every cell is one reply, even “red or blue” and “?”", literal);
  const element = h(
    ".stack.tight",
    h(".fields", field("An empty cell means", empty), orderField),
    tick("The questions are the rows", turned),
    literalTick,
    tick("It is an attribute game: I guess a row, and get a mark for each column", attributes),
  );
  function show(options) {
    turned.checked = options.transpose === "yes";
    attributes.checked = options.guess === "rows";
    literal.checked = options.cells === "literal";
    literalTick.hidden = attributes.checked;
    orderField.hidden = !attributes.checked;
    showValue(empty, options.empty ?? "");
    showValue(order, [options.order ?? []].flat().join("; ").replaceAll("+", ", "));
  }
  return { element, show };
}

/** It leaves alone what is being typed. */
export function showValue(input, value) {
  if (input !== document.activeElement) input.value = value;
}

function buttonsFor(readings, table) {
  const button = ({ option, meaning }) => h("button", { onclick: () => table.choose(option) }, capital(withAnswers(withoutMarks(meaning))));
  return readings.map(button);
}

export function refusal(grid, table) {
  return [problem({ message: withAnswers(grid.problem) }), h(".line", grid.rows && buttonsFor(readingsIn(grid.problem), table))];
}

/** Each place with several plausible readings, and a button for each of those. */
export function ambiguities(grid, table) {
  function one({ place, cause, readings }) {
    const text = withAnswers(reworded(cause));
    return h(
      ".stack.tight.asked",
      { role: "group", "aria-label": text },
      h("p", h("span.soft", `Row ${place.line}: `), capital(text)),
      h(".line", buttonsFor(readings, table)),
    );
  }
  return h(".stack", h("h3", "What does the table mean?"), grid.ambiguities.map(one));
}

export function lostCorrections(texts, accept) {
  return h(
    ".notice.bad.stack.tight",
    { role: "alert" },
    h("strong", "These corrections no longer apply"),
    h("ul", texts.map((text) => h("li", text))),
    h("p", "This version of the file is read without them, and with all others. Check the labels below."),
    h(".line", h("button.small", { onclick: accept }, "I have checked the table")),
  );
}

/** A button for each correction, which takes it back. The route words them in the order of the spec. */
export function correctionList(spec, grid, table) {
  const options = optionsIn(spec);
  if (options.every(([option]) => option === "sheet")) return null;
  function item({ option, text }, index) {
    const isThis = (name, value) => name === options[index][0] && value === options[index][1];
    const kept = { transpose: OF_THE_FILE, guess: OF_THE_LAYOUT }[option];
    const changesAll = kept && options[index][1] !== "no";
    const onclick = () => table.edit((now) => withoutOption(changesAll ? keeping(now, kept) : now, isThis));
    return option !== "sheet" && h("button.small.chip", { onclick, "aria-label": `Take back: ${text}` }, `${text} ×`);
  }
  const forget = () => table.edit((now) => keeping(now, ["sheet"]));
  return h(
    ".stack.tight",
    h("h3", "Your corrections"),
    h(".line.corrections", grid.corrections?.map(item), h("button.small", { onclick: forget }, "Take all back")),
  );
}
