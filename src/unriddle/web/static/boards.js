// Keeps the rows of a game on several boards in step with one another.

const SOLVED = "-";
const HIDDEN = "?";

/**
 * A board has no tiles after the row that solves it. If a correction opens it again, its later tiles are not known, and
 * so rule out no word until they are entered.
 */
export function inStep(game, rows) {
  if (!game.boards) return rows;
  const solved = new Set();
  function tilesOf(tiles, board) {
    if (solved.has(board)) return SOLVED;
    if (/^G+$/.test(tiles)) solved.add(board);
    return tiles === SOLVED ? HIDDEN : tiles;
  }
  return rows.map(([guess, reply]) => [guess, reply.split("/").map(tilesOf).join("/")]);
}

/** A sentence that asks for the tiles that a reply lacks, if it lacks any. */
export function lackOf(game, reply) {
  const boards = reply.split("/").flatMap((tiles, board) => (tiles === HIDDEN ? [board + 1] : []));
  if (!game.boards || !boards.length) return null;
  return `Edit this row to enter its tiles on ${boards.length > 1 ? "boards" : "board"} ${boards.join(", ")}.`;
}
