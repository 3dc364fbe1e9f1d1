// Fills the board from a pasted share text. The library reads the text; the page only sends it.
import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { field, problem, TYPING } from "./widgets.js";

export const hasShareText = (game) => game.words && game.board === "tiles";

/** `take(rows)` puts the rows on the board, and may throw. `offer(event)` takes a paste that was meant for a guess. */
export function shareForm(spec, take, signal) {
  const text = h("textarea", { ...TYPING, rows: 6, required: true, placeholder: "The heading and the coloured squares" });
  const guesses = h("input", { ...TYPING, placeholder: "A share text leaves them out" });
  const message = h(".stack");

  async function onsubmit(event) {
    event.preventDefault();
    fill(message);
    try {
      const { history } = await post("share", { game: spec, text: `${guesses.value}\n${text.value}` }, signal);
      await take(history);
      form.reset();
      element.open = false;
    } catch (error) {
      fill(message, problem(error));
      message.scrollIntoView({ block: "nearest" });
    }
  }

  /** No guess has several lines. */
  function offer(event) {
    const pasted = event.clipboardData.getData("text").trim();
    if (!pasted.includes("\n")) return;
    event.preventDefault();
    text.value = pasted;
    element.open = true;
    guesses.focus();
  }

  const submit = h(".line", h("button.primary", { type: "submit" }, "Fill the board"));
  const fields = [field("Share text", text), field("The guesses that you played", guesses)];
  const form = h("form.stack", { onsubmit }, fields, message, submit);
  const element = h("details", h("summary", "Paste a share text"), form);
  return { element, offer };
}
