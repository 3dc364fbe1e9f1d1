// The options of a search, as a form.
import { post } from "./api.js";
import { GOALS, METHODS, OBJECTIVES } from "./claims.js";
import { stakesForm, stakesOf } from "./diagnosis.js";
import { fill, h } from "./dom.js";
import { withPans } from "./plain.js";
import { fileName, keep } from "./shelf.js";
import { parseSpec } from "./spec.js";
import { record, stateOf } from "./state.js";
import { field, select, tick, upload } from "./widgets.js";

const NUMBERS = ["within", "max_guesses", "time_limit", "branching", "depth"];
const TEXTS = ["objective", "method", "goal", "first", "weights", "heuristic"];
export const OPTIONS = [...TEXTS, ...NUMBERS, "consistent"];

const OF_SHORTLISTS = ["heuristic", "branching", "depth"];
const OF_SURE_GAMES = ["objective", "within"];
/** A table's questions never name the secret. */
const OF_SECRETS = ["goal", "consistent"];
const WHOLE = { type: "number", min: 1 };

/** Only a table's options depend on its description. If the table cannot be read, the search says why. */
export async function describeTable(spec, signal) {
  if (parseSpec(spec).family !== "table") return null;
  return post("game", { game: spec }, signal).catch(() => null);
}

/** A table with errors has one wanted accuracy in every view. The assistant's state holds it. */
export const stakesFor = (spec, table) =>
  table?.noisy ? stakesOf(stateOf("assistant", spec)) : {};

export function stakesCard(spec, table) {
  const state = () => stateOf("assistant", spec);
  const change = (stakes) => record("assistant", { ...state(), ...stakes });
  return table?.noisy && stakesForm(state(), change);
}

/** An option that does not apply is neither shown nor sent. */
function applies(name, options, table) {
  if (table?.table && OF_SECRETS.includes(name)) return false;
  if (table?.noisy && OF_SURE_GAMES.includes(name)) return false;
  if (OF_SHORTLISTS.includes(name)) return options.method === "two-phase";
  return name !== "within" || options.objective === "chance";
}

function typed(name, value) {
  if (NUMBERS.includes(name)) return +value;
  return name === "consistent" || value;
}

/**
 * The fields write to `options`, and then call `changed()`. `table` describes the game, if it is a table.
 * `request()` gives the fields for the server, and `set(name, value)` sets an option as the user would.
 */
export function solveForm(choices, options, table, changed) {
  const [guess, guesses] = table?.guess_words ?? ["guess", "guesses"];
  const weights = h(".line");

  function show() {
    for (const [name, element] of Object.entries(fields)) {
      element.hidden = !applies(name, options, table);
    }
    const label = "Remove the weights";
    const onclick = () => set("weights", "");
    const remove = h("button.icon", { "aria-label": label, onclick }, "×");
    const file = options.weights?.split(",")[0];
    fill(weights, file && [h("code", fileName(file)), remove]);
  }

  function set(name, value) {
    options[name] = value;
    show();
    changed();
  }

  /** `usual` is the name that needs no sending, if there is one. */
  function choice(name, names, labels, usual) {
    const others = names.filter((one) => one !== usual);
    const entries = others.map((one) => [one, labels[one] ?? one]);
    const first = labels[usual] ?? "The usual";
    return select(
      { "": first, ...Object.fromEntries(entries) },
      options[name] === usual ? "" : (options[name] ?? ""),
      ({ target }) => set(name, target.value),
    );
  }

  function text(name, placeholder, more) {
    const oninput = ({ target }) => set(name, target.value.trim());
    return h("input", { value: options[name], placeholder, oninput, ...more });
  }

  const { objectives, methods, heuristics } = choices;
  const seconds = { type: "number", min: 0, step: "any" };
  const pairs = {
    objective: ["Objective", choice("objective", objectives, OBJECTIVES)],
    within: ["Win within", text("within", "the game's turns", WHOLE)],
    method: ["Method", choice("method", methods, METHODS, "exact")],
    heuristic: ["Shortlist by", choice("heuristic", heuristics, METHODS, "entropy")],
    branching: ["Shortlist's length", text("branching", "32", WHOLE)],
    depth: ["Guesses to search", text("depth", "all", WHOLE)],
    goal: ["Goal", choice("goal", Object.keys(GOALS), GOALS)],
    first: [`First ${guess}`, text("first", "any", { autocapitalize: "off", value: withPans(options.first ?? "") })],
    max_guesses: [`Most ${guesses}`, text("max_guesses", "no limit", WHOLE)],
    time_limit: ["Seconds", text("time_limit", "no limit", seconds)],
  };
  const fields = Object.fromEntries(
    Object.entries(pairs).map(([name, pair]) => [name, field(...pair)]),
  );
  const grid = h(".fields.pairs", Object.values(fields));
  fields.consistent = tick(
    "Guess only what could be the secret",
    h("input", {
      type: "checkbox",
      checked: !!options.consistent,
      onchange: ({ target }) => set("consistent", target.checked ? "yes" : ""),
    }),
  );
  const take = (content, name) => set("weights", keep(name, content));
  const uploader = h(".line", upload("Upload weights", take), weights);

  function request() {
    const given = Object.entries(options)
      .filter(([name, value]) => value && applies(name, options, table))
      .map(([name, value]) => [name, typed(name, value)]);
    return Object.fromEntries(given);
  }

  show();
  return { elements: [grid, fields.consistent, uploader], request, set };
}
