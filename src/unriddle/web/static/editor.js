// Edits a game in the language, and checks it while the user types.
import { get, post } from "./api.js";
import { fill, h } from "./dom.js";
import { drafts, keepDraft, ownDraft } from "./drafts.js";
import { keep, recallInTab, rememberInTab } from "./shelf.js";
import { openGame } from "./state.js";
import { count, download, figures, heading, notices, problem, select, upload } from "./widgets.js";

const PAUSE_MS = 400;
const MOST_COLOURED_LINES = 1500;
const TOKENS = /(#.*)|('[^']*'|"[^"]*")|\b(VARIABLES?|CONSTRAINT|RESTRICTION|TARGET|ALPHABET|MAPPING|EXPERIMENT|PARAMS[_-](?:DISTINCT|SORTED)|OUTCOMEX?)\b/i;
const KINDS = [null, "span.comment", "span.string", "span.keyword"];
const STATEMENTS = {
  "VARIABLES a, b": "A secret makes each true or false",
  "CONSTRAINT Exactly-1(a, b)": "Holds for every secret",
  "ALPHABET 'x', 'y'": "The symbols that parameters take",
  "MAPPING 'F' a, b": "A variable for each symbol",
  "EXPERIMENT 'ask' 1": "A question, with one parameter",
  "OUTCOME 'yes' F$1": "A reply, and when it is given",
};

const FIRST_EXAMPLE = {
  name: "lamps",
  text: `# One of four lamps is dead. A meter tests one lamp, or two in a row.
VARIABLES dead1, dead2, dead3, dead4
CONSTRAINT Exactly-1(dead1, dead2, dead3, dead4)
ALPHABET '1', '2', '3', '4'
MAPPING 'Dead' dead1, dead2, dead3, dead4

EXPERIMENT 'one' 1
  OUTCOME 'flows' !Dead$1
  OUTCOME 'broken' Dead$1

EXPERIMENT 'pair' 2
  PARAMS_DISTINCT 1, 2
  PARAMS_SORTED 1, 2
  OUTCOME 'flows' !Dead$1 & !Dead$2
  OUTCOME 'broken' Dead$1 | Dead$2
`,
};

// Splitting by TOKENS gives plain text, then its three groups, and so on.
const coloured = (line) => line.split(TOKENS).map((part, index) => part && (index % 4 ? h(KINDS[index % 4], part) : part));

export async function editor(root, _, signal) {
  const examples = [FIRST_EXAMPLE, ...(await get("examples", signal)).examples];
  const isExample = (text) => examples.some((example) => example.text === text);
  const earlier = drafts().filter(({ text }) => text !== ownDraft() && !isExample(text));
  const choices = [...examples, ...earlier.map(({ text, time }) => ({ name: `Your draft of ${new Date(time).toLocaleString()}`, text }))];
  const keepText = () => keep("my.game", area.value, "draft");
  // The textarea is transparent, and lies on a copy that has the colours, the line numbers and the marks.
  const area = h("textarea", { "aria-label": "The game's text", spellcheck: "false", autocapitalize: "off", oninput: () => changed(PAUSE_MS) });
  const copy = h("pre", { "aria-hidden": true }), verdict = h("section.card", { "aria-live": "polite" });
  let timer, checking;

  function paint(errors = []) {
    const lines = area.value.split("\n");
    fill(copy, lines.map((text, index) => {
      const error = errors.find(({ line }) => Math.min(line, lines.length) === index + 1);
      if (!error) return h("div", lines.length > MOST_COLOURED_LINES ? text : coloured(text));
      const at = (error.column ?? 1) - 1, [word] = text.slice(at).match(/^\w+|^.?/);
      return h("div.wrong", text.slice(0, at), h("mark", word || " "), text.slice(at + word.length));
    }));
  }

  function jump({ line, column }) {
    const at = area.value.split("\n").slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0) + (column ?? 1) - 1;
    area.focus({ preventScroll: true });
    area.setSelectionRange(at, at);
    copy.children[line - 1]?.scrollIntoView({ block: "center" });
  }

  function report({ valid, errors, game, distinguishable, notices: remarks }) {
    const use = (view, label) => h(view === "solve" ? "button.primary" : "button", { onclick: () => openGame(view, keepText()) }, label);
    const fault = (error) => [h("p.notice.bad", error.message), error.line && h(".line", h("button.small", { onclick: () => jump(error) }, `Go to line ${error.line}`))];
    if (!valid) return h(".stack", h(".line.spread", h("h2", "Not a game yet"), h("span.badge.bad", `⚠ ${count(errors.length, "error")}`)), errors.map(fault));
    return [
      h(".line.spread", h("h2", "Your game"), distinguishable === false ? h("span.badge.bad", "⚠ Cannot be solved") : h("span.badge.good", "✓ Valid")),
      notices(remarks),
      figures({ Secrets: game.secrets, Questions: game.guesses }),
      h(".line", use("solve", "Solve it"), use("play", "Play it"), use("assistant", "Get advice")),
    ];
  }

  async function check() {
    const own = (checking = new AbortController());
    try {
      const result = await post("check", { text: area.value }, AbortSignal.any([signal, own.signal]));
      paint(result.errors);
      fill(verdict, report(result));
    } catch (error) {
      if (!own.signal.aborted) fill(verdict, problem(error));
    }
  }

  function changed(pause) {
    keepDraft(area.value, isExample(area.value));
    paint();
    checking?.abort();
    clearTimeout(timer);
    timer = setTimeout(check, pause);
  }

  function load(text) {
    area.value = text;
    changed(0);
  }

  const isUnsaved = () => area.value.trim() && !isExample(area.value) && area.value !== recallInTab("saved");

  function pick({ target }) {
    const choice = choices[target.value];
    target.value = ""; // or it would name a text that was declined or has been edited, and could not be chosen again
    if (choice && (!isUnsaved() || confirm(`Replace your text with “${choice.name}”?`))) load(choice.text);
  }

  function open(text, name) {
    if (text.base64) return fill(verdict, problem({ message: `${name} is a workbook. Drop it on the home page.` }));
    if (isUnsaved() && !confirm(`Replace your unsaved text with ${name}?`)) return;
    rememberInTab("saved", text);
    load(text);
  }

  function save() {
    rememberInTab("saved", area.value);
    download("my.game", area.value);
  }

  const chooser = select(Object.fromEntries(choices.map(({ name }, index) => [index, name])), null, pick);
  chooser.prepend(h("option", { value: "" }, "Choose…"));
  chooser.value = "";
  root.append(
    heading("Game editor", "Say what a secret is and what may be asked, in propositional logic."),
    h(
      ".columns.editor",
      h(
        "section.card",
        h(".line", h("label.line.grow.typed", h("span.label", "Example"), chooser), upload("Open", open), h("button", { onclick: save }, "Save")),
        h(".source", h(".sheet", copy, area)),
      ),
      h(".stack", verdict, h("section.card", h("h2", "The language"), h("ul.stack.tight", Object.entries(STATEMENTS).map(([form, meaning]) => h("li", h("code", coloured(form)), h("p.soft", meaning)))), h("p.soft", "Formulas use ! & | -> <->, and AtLeast-n, AtMost-n and Exactly-n."))),
    ),
  );
  load(ownDraft() ?? examples[0].text);
}
