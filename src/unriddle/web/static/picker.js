// Chooses a game: a well-known one, or any family with its rules and files.
import { catalogue, post, waiting } from "./api.js";
import { fill, h } from "./dom.js";
import { keep, withoutHashes } from "./shelf.js";
import { isFromFile, parseSpec, writeSpec } from "./spec.js";
import { field, problem, select, upload } from "./widgets.js";

export const USUAL_GAME = "mastermind";
const FAVOURITES = { mastermind: "Mastermind", ab: "Bulls and Cows", "words:5": "Wordle", "coins:9": "Nine coins", "number:100": "1 to 100" };
const LISTS = { answers: "Word list", guesses: "Further guesses" };

function option({ name, values, default: usual, meaning }, options) {
  const onchange = ({ target }) => (options[name] = target.value === usual ? "" : target.value.trim());
  const listed = /^[a-z]+(\|[a-z]+)+$/.test(values);
  const control = listed
    ? select(Object.fromEntries(values.split("|").map((value) => [value, value])), options[name] || usual, onchange)
    : h("input", { value: options[name] ?? "", placeholder: usual, onchange });
  control.title = meaning;
  return field(name.replaceAll("-", " "), control);
}

function wordList(name, options) {
  const usual = name === "answers" ? "Paste words, or leave empty for common English" : "Words that may be guessed but are never the secret";
  const area = h("textarea", { rows: 3, placeholder: usual, spellcheck: "false", onchange: () => take(area.value, `${name}.txt`) });
  const status = h(".line");
  function show() {
    const remove = h("button.icon", { "aria-label": `Remove the ${name}`, onclick: () => take((area.value = "")) }, "×");
    fill(status, options[name] && [h("code", withoutHashes(options[name])), remove]);
  }
  function take(text, file) {
    options[name] = text.trim() && keep(file, text);
    show();
  }
  show();
  return h(".stack.tight", field(LISTS[name], area), h(".line", upload(`Upload ${name}`, take), status));
}

/** The form for a family's rules. `choose(spec)` is called only with a spec that the server accepts. */
function rules(families, spec, choose) {
  let parts = parseSpec(spec);
  const body = h(".stack"), message = h(".stack");
  const typed = h("input", { placeholder: "mastermind:5x8,lies=1", spellcheck: "false", autocapitalize: "off" });

  function draw() {
    const family = families.find(({ name }) => name === parts.family) ?? families[0];
    parts.family = family.name;
    function onchange({ target }) {
      parts = { family: target.value, argument: "", options: {} };
      draw();
    }
    function take(text, name) {
      parts.argument = keep(name, text);
      draw();
    }
    const chooser = select(Object.fromEntries(families.map(({ name }) => [name, name])), family.name, onchange);
    chooser.dataset.key = "family";
    const size = () => h("input", { value: parts.argument, placeholder: family.default?.split(":")[1], onchange: ({ target }) => (parts.argument = target.value.trim()) });
    const argument = isFromFile(family.name)
      ? upload(withoutHashes(parts.argument) || `Upload ${family.usage}`, take)
      : field(family.usage.split(":")[1].replace("x", " × ").replace(/^N$/, "Size"), size());
    const lists = family.options.filter(({ values }) => values === "FILE");
    fill(
      body,
      h("p.soft", family.summary),
      h(".fields", field("Family", chooser), argument, family.options.filter((one) => !lists.includes(one)).map((one) => option(one, parts.options))),
      lists.length > 0 && h(".columns", lists.map(({ name }) => wordList(name, parts.options))),
    );
  }

  async function onsubmit(event) {
    event.preventDefault();
    const game = typed.value.trim() || writeSpec(parts);
    try {
      if (!game) throw new Error("Upload the game's file first.");
      fill(message, waiting("Reading the rules…"));
      await post("game", { game });
      fill(message);
      choose(game);
    } catch (error) {
      fill(message, problem(error));
    }
  }

  draw();
  return h("form.card", { onsubmit, hidden: true }, h("h2", "Rules"), body, h(".fields.wide", field("Or type a spec", typed), h("button.primary", { type: "submit" }, "Use these rules")), message);
}

export async function picker(spec, choose) {
  const form = rules((await catalogue()).games, spec, choose);
  const names = spec in FAVOURITES || !spec ? FAVOURITES : { ...FAVOURITES, [spec]: withoutHashes(spec).replaceAll(",", ", ") };
  const chips = Object.entries(names).map(([game, name]) =>
    h("button.chip.small", { "aria-pressed": game === spec, "data-key": `game ${game}`, onclick: () => choose(game) }, name));
  function onclick({ currentTarget }) {
    currentTarget.ariaExpanded = form.hidden;
    form.hidden = !form.hidden;
  }
  const toggle = h("button.chip.small.more", { "aria-expanded": false, onclick }, "Rules and word lists");
  return h(".stack", h(".line.picker", { role: "group", "aria-label": "Game" }, chips, toggle), form);
}
