// What is made of a spreadsheet: a session, a key, or a panel of tests. `table` is described in sheet.js.
import { get, post } from "./api.js";
import { stakesForm, stakesOf } from "./diagnosis.js";
import { fill, h, reveal, whenReleased } from "./dom.js";
import { downloads } from "./downloads.js";
import { showSearch, startSearch } from "./searches.js";
import { change, current, linkTo, openGame, record, stateOf } from "./state.js";
import { count, figures, firstOf, number, problem, proof } from "./widgets.js";
import { amount, percent, qualified } from "./wording.js";

const KEY_SECONDS = 20;
const KEY_NOTATIONS = ["html", "key", "svg"];
const SHOWN_GROUPS = 5;
const UNPROVED = "Best found, not proved";

const listed = (names) => new Intl.ListFormat("en").format(names);

/** The answers that no question tells apart. `info` is from /api/info, or null if that failed. */
function confusion(info) {
  const groups = info?.groups?.likeliest.map(({ names }) => names) ?? info?.confused;
  if (!groups) return h("p.soft", "It could not be checked whether the questions tell all answers apart.");
  if (!groups.length) return null;
  const { chance, exact = true, count: total = groups.length } = info.groups ?? {};
  const share = chance ? ` Even with every reply, more than one is left in ${exact ? "" : "about "}${percent(chance)} of cases.` : "";
  return h(
    ".notice.stack.tight",
    h("p", h("strong", "Some answers cannot always be told apart."), share),
    h("ul.stack.tight", firstOf(groups.map((names) => h("li", listed(names))), SHOWN_GROUPS)),
    total > groups.length && h("p.soft", `These are the likeliest of ${count(total, "group")}.`),
  );
}

function keyOf({ id, game, result }, info, signal) {
  const isNoisy = result.accuracy != null;
  const hasCosts = result.cost != null;
  const claim = `Proved ${hasCosts ? "cheapest" : "shortest"}${isNoisy ? " for its accuracy" : ""}`;
  const balance = "It stops when a further test costs more than it saves, if a wrong name costs";
  return [
    h(".line.spread", h("h2", "The key"), proof(result.optimal, qualified(result, claim), UNPROVED)),
    figures({
      "Cost on average": amount(result.cost),
      "Cost at worst": amount(result.worst_cost),
      "Questions on average": result.average.toFixed(2),
      "Questions at worst": result.worst,
      "Names the right answer": isNoisy ? accuracyOf(result.accuracy) : null,
    }),
    result.first && h("p", `It starts with: ${result.first}`),
    isNoisy && h("p.soft", `${balance} ${number(+result.miss_cost.toPrecision(4))}.`),
    info !== undefined && confusion(info),
    downloads({ job: id }, game, KEY_NOTATIONS.filter((to) => result.notations.includes(to)), signal),
  ];
}

/** Rounded down, since it is a promise. */
const accuracyOf = (share) => `${Math.floor(1000 * share + 1e-9) / 10}%`;

function panelOf({ guesses, steps = [], cost, size, optimal, accuracy }, info, hasCosts) {
  return [
    h(".line.spread", h("h2", "The panel"), proof(optimal, hasCosts ? "Proved cheapest" : "Proved smallest", UNPROVED)),
    h("p.soft", "Order these tests all at once. If no reply is false, they tell apart all that the table surely can."),
    figures({
      Cost: hasCosts ? amount(cost) : null,
      Tests: size,
      "Names the right answer": accuracy == null ? null : accuracyOf(accuracy),
    }),
    steps.length > 0 && h("p", `Steps on the way: ${listed(steps)}.`),
    h("ul.line.panel", { "aria-label": "The tests of the panel" }, guesses.map((name) => h("li.badge", name))),
    confusion(info),
  ];
}

/** The wanted accuracy belongs to the assistant's state, so that a session follows the key. */
const assistantState = () => stateOf("assistant", current().game);

export function keyCard(table) {
  const { signal } = table;
  const [keyOutput, panelOutput] = [h(".stack.made"), h(".stack.made")];
  const makers = [h("button", { onclick: makeKey }, "Make the key"), h("button", { onclick: makePanel }, "Find a panel of tests")];
  const ask = h("a.button.primary", { onclick: startSession });
  const actions = h("section.card", h(".line", ask, makers), keyOutput, panelOutput);
  const held = h("p.notice", "Some corrections no longer apply. Check the table above, and then go on.");
  const stakes = stakesForm(assistantState(), setStakes);
  let shown = null;

  const wanted = () => (shown.grid.noisy ? stakesOf(assistantState()) : {});
  const infoOf = (game) => post("info", { game }, signal).catch(() => null);

  /** A result for other corrections goes to an element that is no longer on the page. */
  function fresh(output) {
    const element = h(".stack");
    fill(output, element);
    return element;
  }

  function setStakes(changes) {
    record("assistant", { ...assistantState(), ...changes });
    change({ job: null }, true);
    ask.href = linkTo("assistant", current().game);
    clear(keyOutput);
  }

  /** A page that gets shorter may scroll, and so move a button that is being pressed. */
  async function clear(...outputs) {
    actions.style.minHeight = `${actions.offsetHeight}px`;
    for (const output of outputs) fill(output);
    await whenReleased();
    actions.style.minHeight = "";
  }

  async function startSession(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (await isReady()) openGame("assistant", current().game);
  }

  async function isReady() {
    await table.settled();
    return !signal.aborted && !actions.hidden;
  }

  async function showKey(id, element) {
    const job = await showSearch(id, element, signal);
    if (!job) return;
    if (shown.isAttributeGame) return fill(element, keyOf(job, undefined, signal));
    fill(element, h("p.waiting", "Checking the key…"));
    fill(element, keyOf(job, await infoOf(job.game), signal));
  }

  async function makeKey() {
    if (!(await isReady()) || keyOutput.querySelector(".waiting")) return;
    const element = fresh(keyOutput);
    const state = current();
    fill(element, h("p.waiting", "Searching…"));
    try {
      const id = await startSearch({ game: state.game, time_limit: KEY_SECONDS, ...wanted() });
      if (element.isConnected || signal.aborted) record("sheet", { ...state, job: id }, true);
      await showKey(id, element);
    } catch (error) {
      fill(element, problem(error));
    }
    if (element.isConnected) reveal(element);
  }

  async function makePanel() {
    if (!(await isReady()) || panelOutput.querySelector(".waiting")) return;
    const element = fresh(panelOutput);
    const { game } = current();
    const hasCosts = shown.grid.questions.some(({ cost }) => cost != null);
    fill(element, h("p.waiting", "Looking for the panel…"));
    try {
      fill(element, panelOf(await post("static", { game }, signal), await infoOf(game), hasCosts));
    } catch (error) {
      fill(element, problem(error));
    }
    if (element.isConnected) reveal(element);
  }

  /** The key, or its search, comes back, if it is still kept and still what is wanted. */
  async function restoreKey({ job: id, game }) {
    const element = fresh(keyOutput);
    const job = await get(`jobs/${encodeURIComponent(id)}`, signal).catch(() => null);
    const isWanted = (name) => (job.options[name] ?? null) === (wanted()[name] ?? null);
    if (job?.game !== game || !["accuracy", "miss_cost"].every(isWanted)) return;
    await showKey(id, element).catch((error) => fill(element, problem(error)));
  }

  function show(grid, options, isHeld) {
    const isFirst = !shown;
    shown = { grid, isAttributeGame: options.guess === "rows" };
    actions.hidden = Boolean(grid.problem) || isHeld;
    held.hidden = !isHeld;
    stakes.hidden = actions.hidden || !grid.noisy;
    makers[1].hidden = shown.isAttributeGame;
    ask.textContent = shown.isAttributeGame ? "Get advice" : "Answer the questions";
    ask.href = linkTo("assistant", current().game);
    if (isFirst && current().job) restoreKey(current());
  }

  const forget = () => clear(keyOutput, panelOutput);
  return { element: h(".stack", held, stakes, actions), show, forget };
}
