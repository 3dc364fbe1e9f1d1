// A game against a codemaker. The seed in the URL fixes the secret.
import { listIn, rowsOf } from "./address.js";
import { solvedIn } from "./advice.js";
import { catalogue, post, waiting } from "./api.js";
import { inOrder, withPansAsPlaced, withWeighings } from "./balance.js";
import { composer } from "./composer.js";
import { namingForm } from "./diagnosis.js";
import { announce, fill, h, reveal } from "./dom.js";
import { grades } from "./grades.js";
import { rulesOf } from "./named.js";
import { picker } from "./picker.js";
import { code, inWords, reply, replyInWords, row } from "./pieces.js";
import { change, go, record, switchGame } from "./state.js";
import { count, heading, notices, problem } from "./widgets.js";

const CODEMAKERS = {
  random: ["Random", "Draws any secret with equal chance."],
  equilibrium: ["Equilibrium", "Draws from the distribution that is hardest for the best player."],
  devil: ["Devil", "Settles on no secret, and gives the reply that holds you up longest."],
};

const BY_CHANCE = "Not for a table whose replies come by chance.";
const WEIGHTED = "Draws a secret by how likely each one is.";

function opponents(game, current, absent, choose) {
  const opponent = ([name, [title, text]]) =>
    h("label.opponent", h("input", { type: "radio", name: "codemaker", checked: name === current, disabled: name in absent, "data-key": name, onchange: () => choose(name) }), h("span", h("strong", title), h("span.soft", absent[name] ?? (name === "random" && game.weighted ? WEIGHTED : text))));
  return h(".stack.tight", { role: "radiogroup", "aria-label": "Codemaker" }, Object.entries(CODEMAKERS).map(opponent));
}

export async function play(root, parameters, signal) {
  const setup = {
    game: parameters.get("game"),
    codemaker: parameters.get("codemaker") ?? "random",
    seed: +(parameters.get("seed") ?? crypto.getRandomValues(new Uint32Array(1))[0]),
  };
  const restart = () => go("play", { ...setup, seed: null });
  root.append(heading("Play", "Break the code. Every move is graded at the end."), await picker(setup.game, switchGame));
  if (setup.game === "fallout") return; // the picker asks for its words
  const game = withWeighings(await post("game", { game: setup.game }, signal));
  const absent = game.noisy ? { equilibrium: BY_CHANCE, devil: BY_CHANCE } : (await catalogue()).absent_codemakers;
  let rows = rowsOf(parameters), pending, attempted, queue = Promise.resolve(), isOver = false;

  const status = h(".line"), list = h("ol.rows", { "aria-label": "Moves" }), ending = h(".stack"), report = h("section.card.grades");
  const entry = composer(game, { action: "Play it", submit: enqueue });
  const unanswered = h("ol.rows.unanswered", { "aria-label": "Guesses that await a reply" });
  const naming = h(".stack", game.noisy && namingForm(game.names, (name) => attempt({ name })));
  const attempt = (fields) => (attempted = turn(fields).catch((error) => fill(ending, problem(error), rows.length > 0 && h(".line", h("button", { onclick: restart }, "Start a new game")))));
  const drawRows = (lies) => fill(list, rows.map((move, index) => row(game, index, move, lies?.[index + 1] && h("p.remark.soft", "A lie. The truth was ", reply(game, lies[index + 1])))));

  /** The guesses that await a reply. They are in the address, so leaving the view loses none. */
  let ahead = [];
  const written = (guesses) => (guesses.length && !isOver ? JSON.stringify(guesses) : null);
  function setAhead(guesses) {
    if (signal.aborted) return;
    ahead = guesses;
    change({ ahead: written(ahead) }, true);
    fill(unanswered, ahead.map((guess) => h("li.line", code(game, guess))));
  }

  /** A guess waits for the replies to those before it, and for any giving up. */
  function enqueue(guess) {
    setAhead([...ahead, guess]);
    const played = queue.then(() => attempted).then(() => isOver || turn({ guess })).finally(() => setAhead(ahead.slice(1)));
    queue = played.catch(() => null);
    return played;
  }

  /** Giving up ends a turn that is still awaited, so that its reply never comes. */
  async function turn(fields) {
    pending?.abort();
    const own = (pending = new AbortController());
    fill(ending, waiting(fields.rescore && setup.codemaker === "equilibrium" ? "Finding the secrets that are hardest to guess…" : "The codemaker is thinking…"));
    const state = await post("play", { ...setup, history: rows, ...fields, guess: fields.guess && inOrder(game, fields.guess) }, AbortSignal.any([signal, own.signal])).catch((error) => error);
    if (own.signal.aborted || signal.aborted) return;
    fill(ending);
    if (state instanceof Error) throw state;
    [rows, isOver] = [withPansAsPlaced(game, state, [...rows, [fields.guess]]).history, state.over];
    record("play", { ...setup, rows, resigned: fields.give_up ? "yes" : null, named: state.named, ahead: written(ahead.slice(fields.guess ? 1 : 0)) }, true);
    const hadFocus = board.contains(document.activeElement);
    drawRows(state.false_rows);
    const left = game.turns && h("span.badge", `${count(game.turns - rows.length, "turn")} left`);
    fill(status, !isOver && [left, state.candidates != null && !game.boards && !game.noisy && h("span.badge", count(state.candidates, "candidate")), h("button.small", { onclick: () => attempt({ give_up: true }) }, "Give up")]);
    entry.element.hidden = naming.hidden = isOver;
    if (isOver) return void finish(state, fields.give_up, hadFocus);
    if (fields.rescore) fill(ending, notices(state.notices));
    if (fields.guess) announce(`${inWords(game, state.guess)}: ${replyInWords(game, state.reply)}`);
  }

  async function finish({ secret, won, length, named }, resigned, hadFocus) {
    const verdict = won ? solvedIn(game, length, rows) : named ? `Not ${named}. The secret was` : resigned ? "The secret was" : "Out of turns. The secret was";
    const title = h("h2", { tabindex: -1 }, verdict);
    fill(ending, title, h(".line.spread", code(game, secret, { size: "large" }), h("button.primary", { onclick: restart }, "Play again")));
    announce(`${verdict}: ${inWords(game, secret)}`);
    reveal(ending);
    if (hadFocus) title.focus({ preventScroll: true });
    if (!rows.length) return;
    if (game.lies) return fill(report, h("p.soft", "A game with lies has no grade."));
    fill(report, h("h2", "Your grade"), waiting("Comparing each move with the best…"));
    fill(report, await post("grade", { game: setup.game, history: rows }, signal).then((result) => grades(game, result, rows), problem));
  }

  const board = h("section.card", h(".line.spread", h("h2", "The board"), status), h("p.soft.rules", rulesOf(setup.game, game)), list, unanswered, entry.element, naming, ending);
  const oppose = (codemaker) => go("play", isOver ? { ...setup, codemaker, seed: null } : { ...setup, codemaker, rows, ahead: written(ahead) });
  root.append(h(".columns", board, h(".stack", report, h("section.card", h("h2", "Your opponent"), opponents(game, setup.codemaker, absent, oppose)))));
  if (!game.boards) drawRows();
  attempt({ give_up: parameters.has("resigned"), name: parameters.get("named"), rescore: true });
  for (const guess of listIn(parameters.get("ahead")) ?? []) enqueue(String(guess)).catch((error) => fill(ending, problem(error)));
}
