// Gets a strategy for the tree view: from a file, or from a new search.
import { catalogue } from "./api.js";
import { METHODS } from "./claims.js";
import { fill, h } from "./dom.js";
import { picker } from "./picker.js";
import { startSearch } from "./searches.js";
import { keep } from "./shelf.js";
import { describeTable, stakesFor } from "./solve-form.js";
import { field, problem, select, upload } from "./widgets.js";

const SEARCH_SECONDS = 10;

/** `open(source)` is called with {strategy}, or with {job} as soon as the search has started. */
export async function opener({ title, spec, chooseGame, method, chooseMethod, open }) {
  const message = h(".stack");
  const labels = Object.fromEntries((await catalogue()).methods.map((name) => [name, METHODS[name] ?? name]));
  const methods = select(labels, method ?? "exact", ({ target }) => chooseMethod(target.value));
  let starting = false;

  async function build() {
    if (starting) return;
    starting = true;
    try {
      const means = { method: methods.value, time_limit: methods.value === "exact" ? SEARCH_SECONDS : null };
      open({ job: await startSearch({ game: spec, ...means, ...stakesFor(spec, await describeTable(spec)) }) });
    } catch (error) {
      fill(message, problem(error));
      starting = false;
    }
  }

  const take = (text, name) => open({ strategy: keep(name, text, "strategy") });
  return h(
    "section.card",
    h("h2", title),
    await picker(spec, chooseGame),
    h(
      ".columns",
      h(".stack.way", h("strong", "Build one"), h("p.soft", `For the game above. An exact search stops after ${SEARCH_SECONDS} seconds; Solve can go on longer.`), h(".fields.wide", field("Method", methods), h("button.primary", { onclick: build }, "Build the tree"))),
      h(".stack.way", h("strong", "Bring your own"), h("p.soft", "JSON, or the notation of Knuth, Irving, Huang, Arai or Selby, or a list of paths. It is verified first."), upload("Upload a strategy", take)),
    ),
    message,
  );
}
