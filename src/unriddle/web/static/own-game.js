// The game of an open strategy, as the other views can take it.
import { h } from "./dom.js";
import { keep, latestUpload } from "./shelf.js";
import { parseSpec, writeSpec } from "./spec.js";
import { openGame } from "./state.js";
import { upload } from "./widgets.js";

/** A strategy's file names its game's files as the user does. A spec names uploads. */
function withUploads(spec) {
  const { family, argument, options } = parseSpec(spec);
  const named = (text) => latestUpload(text) ?? text;
  const pairs = Object.entries(options).map(([key, text]) => [key, named(text)]);
  return writeSpec({
    family,
    argument: named(argument),
    options: Object.fromEntries(pairs),
  });
}

/** `data` is the answer of /api/tree. Null if the files that the strategy was made for are not uploaded. */
export const gameInFile = (data) =>
  data.is_uploaded ? withUploads(data.game) : null;

function filesIn(spec) {
  const { argument, options } = parseSpec(spec);
  return [argument, ...Object.values(options)].filter(latestUpload);
}

/** Offers the game, or asks for the files that it lacks. `retry()` opens the strategy again. */
export function offerGame(spec, data, retry) {
  if (spec) {
    const onclick = () => openGame("play", spec);
    return h(".line", h("button.small", { onclick }, "Play this game"));
  }
  const names = data.missing ? [data.missing] : filesIn(data.game);
  const supply = (name) =>
    upload(`Upload ${name}`, (content) => {
      keep(name, content);
      retry();
    });
  const text = data.missing
    ? "To play this game or build another tree for it, upload its file."
    : "The game's files here are not those that this strategy was made for.";
  return h(".line", h("p.soft", text), names.map(supply));
}
