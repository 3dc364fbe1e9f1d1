// Gets a strategy for the tree view: from a file, or from a new search.
import { catalogue, COMPILING, post, waiting, watch } from "./api.js";
import { fill, h } from "./dom.js";
import { picker } from "./picker.js";
import { keep } from "./shelf.js";
import { field, problem, select, tick, upload } from "./widgets.js";

const SEARCH_SECONDS = 10;

/** `open(source)` is called with {strategy, rules} or {job, method}, and `rules` is the game if the file names none. */
export async function opener(title, spec, open, signal) {
  const games = h(".stack"), message = h(".stack");
  const method = select(Object.fromEntries((await catalogue()).methods.map((name) => [name, name])), "exact");
  const override = h("input", { type: "checkbox" });

  async function choose(game) {
    spec = game;
    fill(games, await picker(spec, choose));
  }

  async function build({ currentTarget: button }) {
    button.disabled = true;
    const status = waiting("Searching…");
    fill(message, status);
    try {
      const { id } = await post("jobs", { game: spec, method: method.value, time_limit: method.value === "exact" ? SEARCH_SECONDS : null }, signal);
      const job = await watch(id, signal, ({ compiling }) => (status.textContent = compiling ? COMPILING : "Searching…"));
      if (job.state !== "done") throw new Error(job.error?.error ?? "The search was cancelled.");
      open({ job: id, title: job.result.optimal ? "Optimal strategy" : method.value === "exact" ? "Best found, not proved" : `By ${method.value}` }, spec);
    } catch (error) {
      fill(message, problem(error));
    }
    button.disabled = false;
  }

  await choose(spec);
  const take = (text, name) => open({ strategy: keep(name, text), rules: override.checked ? spec : null }, spec);
  return h(
    "section.card",
    h("h2", title),
    games,
    h(
      ".columns",
      h(".stack.way", h("strong", "Build one"), h("p.soft", `For the game above. An exact search stops after ${SEARCH_SECONDS} seconds; Solve can go on longer.`), h(".fields.wide", field("Method", method), h("button.primary", { onclick: build }, "Build the tree"))),
      h(".stack.way", h("strong", "Bring your own"), h("p.soft", "JSON, or the notation of Knuth, Irving, Huang, Arai or Selby, or a list of paths. It is verified first."), tick("The file names no game: use the one above", override), upload("Upload a strategy", take)),
    ),
    message,
  );
}
