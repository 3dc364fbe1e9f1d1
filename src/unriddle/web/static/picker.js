// Chooses a game: a well-known one, or any family with its rules and files.
import { address } from "./address.js";
import { catalogue, post, waiting } from "./api.js";
import { fill, h } from "./dom.js";
import { hasCorrections, takeSpreadsheet } from "./dropping.js";
import { detailsOf, familyName, NAMED, nameOf, SPREADSHEET } from "./named.js";
import { choicesOf, optionLabel } from "./options.js";
import { contentOf, fileName, keep, recallInTab, rememberInTab } from "./shelf.js";
import { isFromFile, parseSpec, writeSpec } from "./spec.js";
import { hasPlace, openGame, tabLink, USUAL_GAME } from "./state.js";
import { field, problem, select, tick, upload } from "./widgets.js";

const LISTS = { answers: "Word list", guesses: "Further guesses" };
const FILES = { table: "a spreadsheet", attributes: "the table of names", file: "a .game file", saved: "a .json file" };
const SUMMARIES = {
  attributes: "Guess a name, and get a mark for each column. Upload a table with a row for each name.",
  saved: "Your own game, saved from a Python function.",
};
const ATTRIBUTES = { name: familyName("attributes"), spec: "attributes", line: SUMMARIES.attributes };

/** Rules that were edited and not yet used outlast a failure in their view. */
const pendingKey = () => `rules ${address().view}`;
const setPending = (parts) => rememberInTab(pendingKey(), parts);

function option(one, options) {
  const { name } = one, choices = choicesOf(one);
  const usual = name === "accents" ? "" : (one.default ?? ""); // each language has its own way with accents
  const onchange = ({ target }) => (options[name] = target.value === usual ? "" : target.value.trim());
  const control = choices
    ? select({ ...(!usual && { "": "as usual" }), ...choices }, options[name] || usual, onchange)
    : h("input", { value: options[name] ?? "", placeholder: usual || { COLUMNS: "Size+Age", VALUES: "low+middle+high" }[one.values], onchange });
  return field(optionLabel(name), control);
}

/** An attribute game is a family of its own in the form, and a table with guess=rows in a spec. */
function partsOf(spec) {
  const parts = parseSpec(spec);
  return parts.options.guess === "rows" ? { ...parts, family: "attributes" } : parts;
}

const specOf = (parts) => (parts.family === "attributes" ? parts.argument && writeSpec({ ...parts, family: "table", options: { guess: "rows", ...parts.options } }) : writeSpec(parts));

function wordList(name, { family, options }, changed) {
  const answers = family === "fallout" ? "Type the words on the screen" : "Paste words, or leave empty for English";
  const usual = name === "answers" ? answers : "Words that may be guessed but are never the secret";
  const area = h("textarea", { rows: 3, placeholder: usual, spellcheck: "false", onchange: () => take(area.value, `${name}.txt`) });
  const status = h(".line");
  function show() {
    const remove = h("button.icon", { "aria-label": `Remove the ${name}`, onclick: () => take("") }, "×");
    const content = contentOf(options[name]);
    area.value = typeof content === "string" ? content : "";
    fill(status, options[name] && [h("code", fileName(options[name])), remove]);
  }
  function take(text, file) {
    options[name] = (text.base64 ?? text).trim() && keep(file, text);
    changed();
    show();
  }
  show();
  return h(".stack.tight", field(LISTS[name], area), h(".line", upload(`Upload ${name}`, take), status));
}

/** The form for a family's rules. `choose(spec)` is called only with a spec that the server accepts. */
function rules(families, spec, choose) {
  let parts = recallInTab(pendingKey()) ?? partsOf(spec || USUAL_GAME);
  const changed = () => setPending(parts);
  const body = h(".stack"), message = h(".stack");
  const typed = h("input", { spellcheck: "false", autocapitalize: "off" });

  function draw() {
    const family = families.find(({ name }) => name === parts.family) ?? families[0];
    parts.family = family.name;
    function onchange({ target }) {
      const { options } = families.find(({ name }) => name === target.value);
      const shared = options.map(({ name }) => [name, name === "reply" ? "" : parts.options[name]]);
      parts = { family: target.value, argument: "", options: Object.fromEntries(shared) };
      changed();
      draw();
    }
    function take(text, name) {
      const isTable = ["table", "attributes"].includes(family.name);
      const kept = keep(name, text);
      if (isTable && hasCorrections(kept)) {
        setPending(null);
        return takeSpreadsheet(text, name);
      }
      if (isTable && parts.argument) parts.options = { lies: parts.options.lies }; // the others were about another file
      parts.argument = kept;
      changed();
      draw();
    }
    const chooser = select(Object.fromEntries(families.map(({ name }) => [name, familyName(name)])), family.name, onchange);
    chooser.dataset.key = "family";
    const size = () => h("input", { value: parts.argument, placeholder: family.default?.split(/[:,]/)[1], onchange: ({ target }) => (parts.argument = target.value.trim()) });
    const argument = family.name in FILES
      ? upload(fileName(parts.argument) || `Upload ${FILES[family.name]}`, take)
      : /:[A-Z]/.test(family.usage) && field(family.usage.split(":")[1].replace("x", " × ").replace(/^N$/, "Size").toLowerCase(), size());
    const lists = family.options.filter(({ values }) => values === "FILE");
    const offered = family.options.filter((one) => !lists.includes(one) && (family.name !== "table" || one.name === "lies")); // My spreadsheet has the rest
    const fields = offered.map((one) => option(one, parts.options)), isFolded = family.name === "attributes"; // most tables need none
    fill(
      body,
      h("p.soft", SUMMARIES[family.name] ?? family.summary),
      h(".fields", field("Game", chooser), argument, !isFolded && fields),
      isFolded && h("details", h("summary", "How the columns are compared"), h(".fields", fields)),
      lists.length > 0 && h(".columns", lists.map(({ name }) => wordList(name, parts, changed))),
    );
  }

  async function onsubmit(event) {
    event.preventDefault();
    const game = typed.value.trim() || specOf(parts);
    try {
      if (!game) throw new Error("Upload the game's file first.");
      if (game === "fallout") throw new Error("Type the words on the screen first.");
      fill(message, waiting("Reading the rules…"));
      await post("game", { game });
      fill(message);
      setPending(null);
      choose(game, true);
    } catch (error) {
      if (error.ambiguities && parseSpec(game).family === "table") return openGame("sheet", game); // it has the buttons
      fill(message, problem(error));
    }
  }

  draw();
  return h("form.card", { onsubmit, onchange: changed, hidden: true }, h("h2", "Rules"), body, h("details", h("summary", "For users of the command line"), field("The game, as the command takes it", typed)), h(".line", h("button.primary", { type: "submit" }, "Use these rules")), message);
}

/**
 * `choose(spec, isChangeOfRules)` hears of a named game, or of new rules. `open` shows the form at once.
 * Only with `repeats` can the present game be chosen again.
 */
export async function picker(spec, choose, { open, repeats } = {}) {
  const { games } = await catalogue(), current = nameOf(spec), parts = parseSpec(spec);
  const holder = h(".stack"), toggle = h("button.chip.small.more", { onclick: () => show(toggle.ariaExpanded !== "true" && spec) }, "Rules and word lists");
  function show(shown) {
    if (shown && (shown !== spec || !holder.firstChild)) fill(holder, rules(games, shown, choose));
    if (holder.firstChild) holder.firstChild.hidden = !shown;
    toggle.ariaExpanded = !!shown;
  }
  function pick({ name, spec: game }) {
    if (name === current && !repeats) return;
    setPending(null);
    if (game === "attributes") show(game);
    else if (game === "fallout" && !hasPlace(address().view, game)) show(game); // it has no words of its own
    else choose(name === current ? spec : game, false);
  }
  const named = NAMED.some(({ name }) => name === current) ? NAMED : [{ name: current, spec }, ...NAMED];
  const chips = [...named, ATTRIBUTES].map((one) => h("button.chip.small", { "aria-pressed": one.name === current, title: one.line, "data-key": `game ${one.name}`, onclick: () => pick(one) }, one.name));
  const setHard = ({ target }) => choose(writeSpec({ ...parts, options: { ...parts.options, hard: target.checked ? "yes" : "" } }), true);
  const canBeHard = ["wordle", "nerdle", "primel"].includes(parts.family) && !parts.options.boards;
  const hard = canBeHard && tick("Hard mode", h("input", { type: "checkbox", checked: parts.options.hard === "yes", "data-key": "hard", onchange: setHard }));
  const languages = !parts.options.answers && games.find(({ name }) => name === parts.family)?.options.find(({ name }) => name === "language");
  const setLanguage = ({ target }) => choose(writeSpec({ ...parts, options: { ...parts.options, language: target.value === languages.default ? "" : target.value } }), true);
  const language = languages && h("label.language", h("span.unseen", "Language"), select(choicesOf(languages), parts.options.language ?? languages.default, setLanguage));
  if (language) language.lastChild.dataset.key = "language";
  const details = detailsOf(writeSpec({ ...parts, options: { ...parts.options, ...(hard && { hard: "" }), ...(language && { language: "" }) } }));
  show((open || recallInTab(pendingKey()) || spec === "fallout") && spec);
  const group = h(".line.picker", { role: "group", "aria-label": "Game" }, chips, h("a.button.chip.small", { href: tabLink("sheet") }, SPREADSHEET));
  requestAnimationFrame(() => (group.scrollLeft = group.querySelector("[aria-pressed=true]").offsetLeft - 60));
  return h(".stack.tight", group, h(".line.chosen", toggle, language, hard, h("p.soft", details)), holder);
}
