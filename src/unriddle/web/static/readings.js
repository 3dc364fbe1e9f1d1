// The measurements of a table, whose readings are typed.
import { fill, h } from "./dom.js";
import { problem } from "./widgets.js";

/** The measurement that a question asks about, as a whole or by a threshold. */
export function measurementOf(game, question) {
  const column = question.replace(/ <=? [^<]+$/, "");
  return game.measurements?.find(({ name }) => name === question || name === column);
}

/** `submit(name, reading)` may throw, and its message is shown. */
export function readingForm({ name, unit }, submit, key) {
  const input = h("input", { autocomplete: "off", required: true, "data-key": key });
  const message = h(".stack");
  async function onsubmit(event) {
    event.preventDefault();
    await submit(name, input.value).catch((error) => fill(message, problem(error)));
  }
  const label = h("label.line.grow.typed", h("span.label", unit ? `Reading in ${unit}` : "Reading"), input);
  return h("form.stack.tight", { onsubmit }, h(".line", label, h("button.primary", { type: "submit" }, "Enter")), message);
}
