// Small parts that every view uses.
import { h } from "./dom.js";
import { reworded, roughly } from "./wording.js";

const MOST_NOTICES = 4;

export const number = (value) => (value > Number.MAX_SAFE_INTEGER ? roughly(+value) : (value?.toLocaleString("en", { maximumFractionDigits: 4 }) ?? "–"));
export const count = (value, one, many = `${one}s`) => `${number(value)} ${value === 1 ? one : many}`;

export const heading = (title, text) => h("header.stack.tight", h("h1", title), h("p.soft", text));
export const field = (label, control) => h("label.field", h("span.label", label), control);
export const tick = (label, control) => h("label.line", control, label);
export const problem = (error) => h("p.notice.bad", { role: "alert" }, reworded(error.message));
export const notices = (texts) => texts && firstOf(texts.map((text) => h("p.soft", reworded(text))), MOST_NOTICES);
export const empty = (title, text, ...rest) => h(".card.empty", h("h2", title), h("p", text), rest);
export const proof = (proved, yes, no) => (proved ? h("span.badge.good", `✓ ${yes}`) : h("span.badge", no));

/** The first elements, and a button that shows the rest. */
export function firstOf(elements, most) {
  function onclick() {
    more.replaceWith(...elements.slice(most));
    elements[most].focus();
  }
  const more = h("button.small.rest", { onclick }, `Show ${elements.length - most} more`);
  return elements.length > most ? [...elements.slice(0, most), more] : elements;
}

/** `options` maps values to labels. */
export function select(options, value, onchange) {
  return h("select", { value, onchange }, Object.entries(options).map(([key, label]) => h("option", { value: key }, label)));
}

export function figures(values) {
  const known = Object.entries(values).filter(([, value]) => value != null);
  return h("dl.figures", known.map(([name, value]) => h("div", h("dt", name), h("dd", number(value)))));
}

/** `entries` are pairs of a label and an amount. `whole` is the amount of a full bar, by default the largest. */
export function bars(label, entries, { whole, write = number } = {}) {
  const most = whole ?? Math.max(...entries.map(([, amount]) => amount));
  const long = entries.length > 14;
  return h(
    long ? "ul.bars.long" : "ul.bars",
    { "aria-label": label, tabindex: long ? 0 : null },
    entries.map(([name, amount]) => h("li", h("span", name), h("span.bar", { "--share": amount / most }), h("span", write(amount)))),
  );
}

/** `words` are the game's for one guess and for several. */
export function histogram(distribution, words) {
  const entries = Object.entries(distribution).map(([length, secrets]) => [count(+length, ...words), secrets]);
  return h(".stack.tight", h("h3", "Secrets found in"), bars("Secrets by number of guesses", entries));
}

export function table(titles, rows) {
  const head = h("thead", h("tr", titles.map((title) => h("th", { scope: "col" }, title))));
  return h(".scroll", h("table", head, h("tbody", rows.map((row) => h("tr", row.map((cell) => h("td", cell)))))));
}

/** The text of UTF-8, or of UTF-16 with its mark. Else null. */
function decode(bytes) {
  const wide = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.slice(0, 2).join()];
  try {
    return new TextDecoder(wide ?? "utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

/** A workbook travels as {base64}. So does a table in a code page, which the server detects. */
export async function readUpload(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const packed = () => ({ base64: btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join("")) });
  if (/\.(xls[xmb]?|ods)$/i.test(file.name)) return packed();
  return decode(bytes) ?? (/\.[ct]sv$/i.test(file.name) ? packed() : new TextDecoder("windows-1252").decode(bytes));
}

export function upload(label, receive) {
  async function onchange({ target }) {
    const [file] = target.files;
    if (!file) return;
    const text = await readUpload(file);
    target.value = "";
    receive(text, file.name);
  }
  return h("label.button", label, h("input.unseen", { type: "file", onchange }));
}

export function download(name, text) {
  const content = text.base64 ? Uint8Array.from(atob(text.base64), (character) => character.charCodeAt(0)) : text;
  const href = URL.createObjectURL(new Blob([content], { type: "text/plain" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export const TYPING = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
