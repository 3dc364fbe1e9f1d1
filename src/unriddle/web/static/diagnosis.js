// What the assistant says of a table: the likeliest names, and with errors or chances, when to stop testing.
import { h } from "./dom.js";
import { bars, field, firstOf, number } from "./widgets.js";
import { percent } from "./wording.js";

const MOST_BARS = 8;

/** `likeliest` are pairs of a name and its chance, the likeliest first. A full bar is a certainty. */
export function likeliestOf({ likeliest, candidates }) {
  const shown = likeliest.slice(0, MOST_BARS);
  const others = candidates - shown.length;
  return [
    h("h2", "The likeliest"),
    bars("The likeliest", shown, { whole: 1, write: percent }),
    others > 0 && h("p.soft", `${number(others)} more, each no likelier than the last of these.`),
  ];
}

function nearestList({ nearest, nearest_count }) {
  const difference = ({ question, reply, expected }) => `${question} would be ${expected}, not ${reply}.`;
  const entry = ({ name, differences }) => h("li", h("strong", name), h("p.soft", differences.map(difference).join(" ")));
  const others = nearest_count - nearest.length;
  return [
    h("ul.stack.tight", { "aria-label": "The nearest" }, firstOf(nearest.map(entry), MOST_BARS)),
    others > 0 && h("p.soft", `${number(others)} more are as near.`),
  ];
}

/** Where no row of a table fits. */
export const nearestOf = (position) => [h("h2", "The nearest"), nearestList(position)];

export const NO_ROW_FITS = "No row fits these replies: one is wrong, or the table lacks your case.";

/** Once no question tells the nearest rows apart. They are no answer. */
export function deadEndOf(position) {
  return [h("h2", "No row fits"), h("p", "Check the replies that differ from the nearest:"), nearestList(position)];
}

/** The routes state an accuracy among their notices. `whyGoOn` says it in its own words. */
export const withoutAccuracy = (notices) => notices.filter((notice) => !/ is right [^ ]+ of the time\.$/.test(notice));

/** For advice that has a question. */
export function whyGoOn({ likeliest, accuracy }) {
  const [name, chance] = Object.entries(likeliest).sort((one, other) => other[1] - one[1])[0];
  const ending = accuracy == null ? "" : ` Following the advice ends on the right name ${percent(accuracy)} of the time.`;
  return h("p.verdict", h("strong", "Keep testing."), ` So far ${name} leads, at ${percent(chance)}.${ending}`);
}

/** For advice that has none, after the notice of its accuracy. `wanted` is the accuracy that was asked for, in percent. */
export function whyStop({ accuracy, miss_cost, optimal }, wanted) {
  if (wanted && accuracy >= wanted / 100) return `You asked for ${wanted}%.`;
  if (wanted) return `That is less than ${wanted}%, which holds on average over all cases, not in each.`;
  const finding = optimal ? "No further test is worth its cost" : "No further test was found to be worth its cost";
  return `${finding}, if a wrong name costs ${number(miss_cost)}.`;
}

/** The fields of a request that say when to stop. */
export function stakesOf({ accuracy, miss_cost }) {
  return accuracy ? { accuracy: `${accuracy}%` } : { miss_cost: miss_cost || null };
}

/** Each of the two stakes replaces the other. `change(stakes)` gets both. */
export function stakesForm({ accuracy, miss_cost }, change) {
  function input(name, value, attributes) {
    function onchange({ target }) {
      if (!target.reportValidity()) return;
      for (const other of inputs) if (other !== target) other.value = "";
      change({ accuracy: "", miss_cost: "", [name]: target.value });
    }
    return h("input", { type: "number", min: 0, step: "any", value: value ?? "", "data-key": name, onchange, ...attributes });
  }
  const inputs = [
    input("accuracy", accuracy, { max: 100, placeholder: "such as 95" }),
    input("miss_cost", miss_cost, { placeholder: "such as 120" }),
  ];
  return h(
    "section.card",
    h("h2", "When to stop"),
    h(".fields.pairs", field("Be right this often, in %", inputs[0]), field("Or the cost of a wrong name", inputs[1])),
    h("p.soft", "With neither, a wrong name costs ten times as much as all the tests together."),
  );
}

/** In Play, a match of such a table ends when the player names a name. */
export function namingForm(names, name) {
  const choices = [h("option", { value: "" }, "Choose…"), names.map((one) => h("option", { value: one }, one))];
  const input = h("select", { required: true }, choices);
  function onsubmit(event) {
    event.preventDefault();
    name(input.value);
  }
  const label = h("label.line.grow.typed", h("span.label", "Answer"), input);
  return h(
    "form.stack.tight",
    { onsubmit },
    h("p.soft", "A reply may be false. Stop testing when you are sure enough."),
    h(".line", label, h("button", { type: "submit" }, "Name it")),
  );
}
