// Keeps a form from reading more into a tap or a key than was meant.

export const DOUBLE_TAP_MS = 500;

/** Call it when a tap has changed the layout: the second tap of a double tap would land on whatever is there now. */
export function ignoreSecondTap() {
  function ignore(event) {
    if (event.detail < 2) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener("click", ignore, { capture: true, signal: AbortSignal.timeout(DOUBLE_TAP_MS) });
}

let isPointing = false;
addEventListener("pointerdown", () => {
  isPointing = true;
});
addEventListener("keydown", ({ key }) => {
  if (key === "Tab") isPointing = false;
});

/** A button that was clicked has the focus, but Enter still means "done". One that was reached by Tab is pressed. */
export function submitOnEnter(form) {
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !isPointing || event.target.type !== "button") return;
    event.preventDefault();
    form.requestSubmit();
  });
}
