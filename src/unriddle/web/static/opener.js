// Gets a strategy for the tree view: from a file, or from a new search.
import { catalogue } from "./api.js";
import { fill, h } from "./dom.js";
import { picker } from "./picker.js";
import { search } from "./searches.js";
import { keep } from "./shelf.js";
import { field, problem, select, upload } from "./widgets.js";

const SEARCH_SECONDS = 10;

/** `open(source)` is called with {strategy} or {job, title}, and with the chosen game. */
export async function opener(title, spec, open, signal) {
  const games = h(".stack"), message = h(".stack");
  const method = select(Object.fromEntries((await catalogue()).methods.map((name) => [name, name])), "exact");

  async function choose(game) {
    spec = game;
    fill(games, await picker(spec, choose));
  }

  async function build() {
    if (message.querySelector(".waiting")) return;
    const [game, name] = [spec, method.value];
    try {
      const job = await search({ game, method: name, time_limit: name === "exact" ? SEARCH_SECONDS : null }, message, signal);
      if (job) open({ job: job.id, title: job.result.optimal ? "Optimal strategy" : name === "exact" || job.state === "cancelled" ? "Best found, not proved" : `By ${name}` }, game);
    } catch (error) {
      fill(message, problem(error));
    }
  }

  await choose(spec);
  const take = (text, name) => open({ strategy: keep(name, text, "strategy") }, spec);
  return h(
    "section.card",
    h("h2", title),
    games,
    h(
      ".columns",
      h(".stack.way", h("strong", "Build one"), h("p.soft", `For the game above. An exact search stops after ${SEARCH_SECONDS} seconds; Solve can go on longer.`), h(".fields.wide", field("Method", method), h("button.primary", { onclick: build }, "Build the tree"))),
      h(".stack.way", h("strong", "Bring your own"), h("p.soft", "JSON, or the notation of Knuth, Irving, Huang, Arai or Selby, or a list of paths. It is verified first."), upload("Upload a strategy", take)),
    ),
    message,
  );
}
