// A finished game, graded move by move.
import { asPlaced } from "./balance.js";
import { h } from "./dom.js";
import { code } from "./pieces.js";
import { figures, notices, number, table } from "./widgets.js";

const signed = (value) => (value == null ? "–" : Math.abs(value) < 0.005 ? "0.00" : `${value > 0 ? "+" : "−"}${Math.abs(value).toFixed(2)}`);

export function grades(game, { moves, par, length, finished, notices: remarks }, rows) {
  const sum = (key) => (moves.some((move) => move[key] == null) ? null : signed(moves.reduce((total, move) => total + move[key], 0)));
  const little = (guess, reply) => code(game, guess, { size: "little", reply });
  const verdict = (move) => (move.regret === 0 ? h("span.badge.good", move.proved ? "✓ Best" : "✓ Best found") : move.best?.length ? little(move.best[0]) : "–");
  const played = (move, index) => asPlaced(game, [move.guess, !game.boards && move.reply], rows[index]?.[0]);
  const line = (move, index) => [little(...played(move, index)), ...(game.boards ? [] : [number(move.remaining)]), signed(move.skill), signed(move.luck), verdict(move)];
  return [
    h("h2", "Your grade"),
    figures({ You: finished && !game.noisy ? length : null, Par: par?.toFixed(2), Skill: sum("skill"), Luck: sum("luck") }),
    table(["Move", ...(game.boards ? [] : ["Left"]), "Skill", "Luck", "Best"], moves.map(line)),
    h("p.soft", game.noisy ? "Par is the average cost of best play, wrong names included. Skill is the cost saved by your choice, so 0 is perfect. Luck is that saved by the reply." : "Par is the average of best play. Skill is the guesses saved by your choice, so 0 is perfect. Luck is those saved by the reply."),
    moves.some((move) => !move.proved) && h("p.soft", "Not every move was searched to the end, so these figures are estimates."),
    notices(remarks),
  ];
}
