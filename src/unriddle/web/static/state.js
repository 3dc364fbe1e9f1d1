// The one owner of what the user has set: each game's rules, each view's state of it, and its history for Undo.
// A state is {game, rows, ...strings}. The address holds the state that is shown, and the tab's storage all of them.
import { address, link, queryOf, stateIn } from "./address.js";
import { carried, hasJob, hasWork, withLatestText } from "./carry.js";
import { areAlike, nameOf } from "./named.js";
import { recall, recallInTab, remember, rememberInTab } from "./shelf.js";
import { isFromFile, parseSpec } from "./spec.js";

export const USUAL_GAME = "mastermind";
const VIEWS_OF_A_GAME = ["assistant", "play", "solve", "tree", "sheet"];
const MOST_STEPS = 50;
const KEPT_READINGS = 50;

/** Queries, by view and by view with the name of a game. `game` is the spec that was last seen. */
const places = new Map(Object.entries(recallInTab("places") ?? {}));
/** By name: `rules`, the spec that was last chosen, and `earlier`, the queries that Undo leads to. */
const games = new Map(recallInTab("games"));

const placeOf = (key) => (places.has(key) ? stateIn(places.get(key)) : null);
const isFile = (spec) => isFromFile(parseSpec(spec).family);
const isTable = (spec) => parseSpec(spec).family === "table";

export const current = () => stateIn(address().parameters);
export const hasPlace = (view, spec) => places.has(`${view} ${nameOf(spec)}`);

/** What a view of a game comes back with. It follows the latest rules, but work on a built-in game keeps its own. */
export function stateOf(view, spec) {
  const name = nameOf(spec);
  const left = placeOf(`${view} ${name}`);
  const rules = withLatestText(games.get(name)?.rules ?? left?.game ?? spec);
  if (!left) return { game: rules, rows: [] };
  return hasWork(left) && !isFile(rules) ? left : carried(view, left, rules);
}

/** The same, under the rules of `spec`. */
const under = (view, spec) => carried(view, stateOf(view, spec), spec);

/** A view's work in progress, or else that view of the game that was last seen. */
function resumed(view) {
  const own = placeOf(view)?.game;
  const left = own && stateOf(view, own);
  if (view === "sheet") return left || { rows: [] };
  return left && hasWork(left) ? left : stateOf(view, places.get("game") ?? USUAL_GAME);
}

export const tabLink = (view) => link(view, VIEWS_OF_A_GAME.includes(view) ? resumed(view) : {});
export const linkAsLeft = (view, spec) => link(view, stateOf(view, spec));
export const linkTo = (view, spec) => link(view, under(view, spec));

/** The latest spec of a table with this file's name, in any tab. If `spec` names a sheet, only that one counts. */
export function earlierReading(spec) {
  const sheetOf = (one) => parseSpec(one).options.sheet;
  const fits = (one) => nameOf(one) === nameOf(spec) && (!sheetOf(spec) || sheetOf(one) === sheetOf(spec));
  return (recall("readings") ?? []).find(fits);
}

function noteReading(spec) {
  const sheetOf = (one) => `${nameOf(one)} ${parseSpec(one).options.sheet}`;
  const others = (recall("readings") ?? []).filter((one) => sheetOf(one) !== sheetOf(spec));
  remember("readings", [spec, ...others].slice(0, KEPT_READINGS));
}

function save() {
  rememberInTab("places", Object.fromEntries(places));
  rememberInTab("games", [...games]);
  dispatchEvent(new Event("recorded"));
}

/** The assistant's state holds all that Undo restores: the rules, with a file's version and corrections, and the rest. */
const undoable = (spec) => queryOf(stateOf("assistant", spec));

/** Outside the sheet, a search of a file may be of an older version or reading. To look at earlier work chooses no rules. */
function choosesRules(view, state, how) {
  if (isFile(state.game)) return view === "sheet" || !hasJob(state);
  return how === "step" || !hasWork(state) || state.game !== stateOf(view, state.game).game;
}

function chooseRules(game, spec) {
  if (isTable(spec) && spec !== game.rules) noteReading(spec);
  game.rules = spec;
}

/** Takes in the state that is shown. `how` is "step", "slight", or "arrival" for an address that the browser opened. */
function adopt(view, state, how) {
  const name = nameOf(state.game);
  const known = games.get(name);
  const before = known && undoable(state.game);
  const game = known ?? { earlier: [] };
  if (!known || choosesRules(view, state, how)) chooseRules(game, state.game);
  games.set(name, game);
  for (const key of [view, `${view} ${name}`]) places.set(key, queryOf(state));
  places.set("game", state.game);
  const after = undoable(state.game);
  if (before && before !== after && how !== "slight") {
    const isBack = how === "arrival" && after === game.earlier.at(-1);
    game.earlier = isBack ? game.earlier.slice(0, -1) : [...game.earlier, before].slice(-MOST_STEPS);
  }
  save();
}

function show(view, state, how, isNewEntry = how === "step") {
  const target = link(view, state);
  history[isNewEntry && target !== location.hash ? "pushState" : "replaceState"](null, "", target);
  if (state.game) adopt(view, current(), how);
}

const redraw = () => dispatchEvent(new Event("hashchange"));

/** Settles an address that was opened, before its view is drawn. Only a search may show an older text of the editor. */
export function arrive() {
  const { view, parameters } = address();
  if (!VIEWS_OF_A_GAME.includes(view)) return;
  const state = parameters.size ? current() : resumed(view);
  if (view !== "sheet") state.game ??= USUAL_GAME;
  if (state.game) show(view, hasJob(state) ? state : carried(view, state, withLatestText(state.game)), "arrival");
}

/** Notes a change that the view has shown. Back and Undo take it back, unless it is `slight`. The user may have left. */
export function record(view, state, slight = false) {
  const shown = current();
  const isSame = shown.game === state.game || (shown.job && shown.job === state.job);
  if (address().view === view && isSame) return show(view, state, slight ? "slight" : "step");
  places.set(`${view} ${nameOf(state.game)}`, queryOf(state));
  save();
}

export const change = (changes, slight) => record(address().view, { ...current(), ...changes }, slight);

/** Opens a view afresh, even if its address is the present one. Closing a search of an older file leads to the latest. */
export function go(view, state) {
  const shown = current();
  const closesSearch = view === address().view && state.game === shown.game && hasJob(shown) && !hasJob(state);
  show(view, closesSearch && isFile(state.game) ? { ...state, game: stateOf(view, state.game).game } : state, "step");
  redraw();
}

export const openGame = (view, spec) => go(view, under(view, spec));

/** New rules keep the moves on the board, if they can mean anything there. */
export function setRules(spec, redraws = true) {
  const { view } = address();
  const shown = current();
  show(view, shown.game && areAlike(shown.game, spec) ? carried(view, shown, spec) : under(view, spec), "step");
  if (redraws) redraw();
}

/** For the picker. Another game comes back as it was left. */
export function switchGame(spec, isChangeOfRules) {
  const { view } = address();
  if (isChangeOfRules) setRules(spec);
  else go(view, stateOf(view, spec));
}

/**
 * With nothing remembered, as after opening a link, Undo takes back the last row. Outside the assistant it takes back
 * only a change of rules, since no other step could be seen there.
 */
function undone() {
  const state = current();
  const query = state.game && games.get(nameOf(state.game))?.earlier.at(-1);
  const earlier = query ? stateIn(query) : null;
  if (address().view !== "assistant") return earlier?.game === state.game ? null : earlier;
  if (earlier) return earlier;
  return state.rows.length ? { ...state, rows: state.rows.slice(0, -1), grade: null } : null;
}

export const canUndo = () => !!undone();

export function undo() {
  const earlier = undone();
  if (!earlier) return;
  const { view } = address();
  const name = nameOf(earlier.game);
  const game = games.get(name);
  chooseRules(game, earlier.game);
  game.earlier.pop();
  places.set(`assistant ${name}`, queryOf(earlier));
  show(view, stateOf(view, earlier.game), "slight", true);
  redraw();
}
