// Builds elements. Strings become text nodes, so nothing that a user wrote is ever parsed as markup.

const LONGEST_PRESS_MS = 2000;

/** Drops the embeddings, overrides and isolates with which a name could reverse the text around it. */
export const withoutOverrides = (text) => (typeof text === "string" ? text.replace(/[\u202a-\u202e\u2066-\u2069]/g, "") : text);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0).map(withoutOverrides);

/** h("button.primary", {onclick}, "Go"). The attributes are optional; a name like --size sets a CSS variable. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  if (tag === "button") element.type = "button";
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  element.append(...present(children));
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null) continue;
    if (name.startsWith("on") || name === "value") element[name] = value;
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (["title", "placeholder", "label"].includes(name)) element.setAttribute(name, withoutOverrides(value));
    else if (name.startsWith("aria-") || value !== false) element.setAttribute(name, value);
  }
  return element;
}

/** Replaces the children. The focus passes to the new element with the same data-key, so the keyboard keeps its place. */
export function fill(element, ...children) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  element.replaceChildren(...present(children));
  if (key) element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

export function announce(text) {
  document.getElementById("announcer").textContent = withoutOverrides(text);
}

export const inSight = (element) => element.getBoundingClientRect().bottom > 0 && element.getBoundingClientRect().top < innerHeight;

/** Scrolls to a result that the user has asked for, as little as shows it. Of a tall one it shows the top. */
export function reveal(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) element.scrollIntoView({ block: height > innerHeight ? "start" : "nearest" });
}

/** An element that is drawn again only when its data has changed, so that its controls outlast other changes. */
export function part(selector = ".stack") {
  const element = h(selector);
  let shown = null;
  function show(data, draw) {
    const text = JSON.stringify([data]);
    if (text !== shown) fill(element, draw());
    shown = text;
  }
  return { element, show };
}

let pressed = null;
addEventListener("mousedown", ({ button, target }) => {
  if (button !== 0 || target.closest?.("select")) return; // an open list swallows the release
  pressed = new Promise((resolve) => {
    for (const name of ["mouseup", "dragend"]) addEventListener(name, () => setTimeout(resolve), { once: true });
    setTimeout(resolve, LONGEST_PRESS_MS);
  });
});

/** A click is lost if its button moves while it is pressed. So a redraw that the user did not just ask for waits. */
export const whenReleased = () => pressed;
