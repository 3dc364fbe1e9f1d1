// The questions of a spreadsheet, each with its cost, what it needs first, and how often its reply is false.
import { showValue } from "./corrections.js";
import { h, part } from "./dom.js";
import { withOption } from "./spec.js";
import { field, number, table as tableOf } from "./widgets.js";
import { amount } from "./wording.js";

const OPEN_UP_TO = 12;
const FROM_ROWS = "Costs and needs come from rows of the table. Add a row “Cost” or “Needs”, or give a row that label above.";

const inPercent = (share) => `${+(100 * share).toPrecision(6)}`;
/** A rate starts with a digit, and anything else names a row. After a colon come its columns. */
const isRateOf = (value, reference) => /^[\d.]/.test(value) && (value.split(/:(.*)/s)[1] ?? null) === reference;

/** The rate that the user has set for a column, or with null for all. */
function givenRate(options, reference) {
  const value = [options.errors ?? []].flat().findLast((one) => isRateOf(one, reference));
  if (!value) return "";
  return value.split(":")[0].includes("%") ? `${Number.parseFloat(value)}` : inPercent(Number.parseFloat(value));
}

function rateInput(reference, attributes, table) {
  function onchange() {
    if (!input.reportValidity()) return;
    const rate = input.value && `${+input.value}%${reference ? `:${reference}` : ""}`;
    table.edit((spec) => withOption(spec, "errors", rate, (value) => isRateOf(value, reference)));
  }
  const input = h("input", { type: "number", min: 0, max: 50, step: "any", onchange, ...attributes });
  return input;
}

export function questionsCard(table) {
  const usual = rateInput(null, { placeholder: "never", "data-key": "errors" }, table);
  const remark = h("p.soft", "That is for the questions that have no rate of their own.");
  const list = part();
  const details = h("details", h("summary", "Each question’s cost, needs and false replies"), list.element);
  const element = h(
    "section.card.questions",
    h("h2", "The questions"),
    h(".fields", field("A reply is false this often, in %", usual)),
    remark,
    details,
  );
  let inputs = new Map();
  let isFirst = true;

  function drawn(questions) {
    inputs = new Map();
    function row({ name, reference, cost, needs }) {
      if (reference) inputs.set(reference, rateInput(reference, { "aria-label": `False replies to ${name}, in %` }, table));
      return [name, number(amount(cost)), needs.join("; "), inputs.get(reference) ?? h("span.soft", "a step")];
    }
    return [tableOf(["Question", "Cost", "Needs first", "False, in %"], questions.map(row)), h("p.soft", FROM_ROWS)];
  }

  function show({ questions = [], noisy }, options) {
    element.hidden = !questions.length;
    if (isFirst && questions.length) {
      const hasRules = noisy || questions.some(({ cost, needs }) => cost || needs.length);
      details.open = hasRules && questions.length <= OPEN_UP_TO;
      isFirst = false;
    }
    list.show(questions.map(({ error: _, ...rest }) => rest), () => drawn(questions));
    showValue(usual, givenRate(options, null));
    remark.hidden = !noisy;
    usual.placeholder = noisy ? "as the table says" : "never";
    for (const { reference, error } of questions.filter((one) => one.reference)) {
      inputs.get(reference).placeholder = inPercent(error);
      showValue(inputs.get(reference), givenRate(options, reference));
    }
  }
  return { element, show };
}
