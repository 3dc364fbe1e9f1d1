// A game against a codemaker. The seed in the URL fixes the secret.
import { go, record, rowsOf } from "./address.js";
import { post, waiting } from "./api.js";
import { composer } from "./composer.js";
import { announce, fill, h } from "./dom.js";
import { grades } from "./grades.js";
import { picker, USUAL_GAME } from "./picker.js";
import { code, row } from "./pieces.js";
import { count, heading, problem } from "./widgets.js";

const CODEMAKERS = {
  random: ["Random", "Draws any secret with equal chance."],
  equilibrium: ["Equilibrium", "Draws from the distribution that is hardest for the best player."],
  devil: ["Devil", "Settles on no secret, and gives the reply that holds you up longest."],
};

function opponents(current, choose) {
  const opponent = ([name, [title, text]]) =>
    h("label.opponent", h("input", { type: "radio", name: "codemaker", checked: name === current, "data-key": name, onchange: () => choose(name) }), h("span", h("strong", title), h("span.soft", text)));
  return h(".stack.tight", { role: "radiogroup", "aria-label": "Codemaker" }, Object.entries(CODEMAKERS).map(opponent));
}

export async function play(root, parameters, signal) {
  const setup = {
    game: parameters.get("game") ?? USUAL_GAME,
    codemaker: parameters.get("codemaker") ?? "random",
    seed: +(parameters.get("seed") ?? crypto.getRandomValues(new Uint32Array(1))[0]),
  };
  const restart = (changes) => go("play", { ...setup, seed: null, ...changes });
  root.append(heading("Play", "Break the code. Every move is graded at the end."), await picker(setup.game, (game) => restart({ game })));
  const game = await post("game", { game: setup.game }, signal);
  let rows = rowsOf(parameters);

  const status = h(".line"), list = h("ol.rows", { "aria-label": "Moves" }), ending = h(".stack"), report = h("section.card.grades");
  const entry = composer(game, { action: "Play it", submit: (guess) => turn({ guess }) });
  const attempt = (fields) => turn(fields).catch((error) => fill(ending, problem(error)));

  async function turn(fields) {
    fill(ending, waiting("The codemaker is thinking…"));
    const state = await post("play", { ...setup, history: rows, ...fields }, signal).finally(() => fill(ending));
    const over = state.over || !!fields.give_up;
    rows = state.history;
    record("play", { ...setup, rows, resigned: fields.give_up ? "yes" : null }, true);
    const lie = (index) => state.false_rows?.[index + 1] && h("p.remark.soft", `A lie: the truth was ${state.false_rows[index + 1]}.`);
    fill(list, rows.map((move, index) => row(game, index, move, lie(index))));
    fill(status, !over && [state.candidates != null && h("span.badge", count(state.candidates, "candidate")), h("button.small", { onclick: () => attempt({ give_up: true }) }, "Give up")]);
    entry.set();
    entry.element.hidden = over;
    if (over) finish(state.secret, !fields.give_up);
    else if (fields.guess) announce(`${state.guess}: ${state.reply}`);
  }

  async function finish(secret, won) {
    const verdict = won ? `Solved in ${count(rows.length, ...game.guess_words)}` : "The secret was";
    const again = h("button.primary", { onclick: () => restart() }, "Play again");
    fill(ending, h("h2", verdict), h(".line.spread", code(game, secret, { size: "large" }), again));
    announce(`${verdict}: ${secret}`);
    again.focus({ preventScroll: true });
    if (!rows.length) return;
    if (game.lies) return fill(report, h("p.soft", "A game with lies has no grade."));
    fill(report, h("h2", "Your grade"), waiting("Comparing each move with the best…"));
    fill(report, await post("grade", { game: setup.game, history: rows }, signal).then((result) => grades(game, result), problem));
  }

  root.append(h(
    ".columns",
    h("section.card", h(".line.spread", h("h2", "The board"), status), list, entry.element, ending),
    h(".stack", report, h("section.card", h("h2", "Your opponent"), opponents(setup.codemaker, (codemaker) => restart({ codemaker })), h("p.soft", game.rules.join(" ")))),
  ));
  attempt({ give_up: parameters.has("resigned") });
}
