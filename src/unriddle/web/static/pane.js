// One strategy in the tree view: its figures, its picture, the same branches as a list, and its histogram.
import { post } from "./api.js";
import { isBalance, withWeighings } from "./balance.js";
import { announce, fill, h } from "./dom.js";
import { downloads } from "./downloads.js";
import { icicle } from "./icicle.js";
import { layOut, pathOf, pathTo } from "./layout.js";
import { titleOf } from "./named.js";
import { code, inWords, reply, row } from "./pieces.js";
import { asFakes, asGroup } from "./plain.js";
import { lengthsOf, scoreFigures } from "./scores.js";
import { count, notices, problem } from "./widgets.js";

/**
 * `source` names the strategy to the server, and `data` is its /api/tree. `moved(node)` hears of each zoom.
 * `origin` tells of the search that found it, and `offer` hands on its game, `spec`.
 */
export function pane(source, data, { title, origin, offer, spec, start, moved, close, signal }) {
  const game = withWeighings(data.description), tree = layOut(data.nodes, game);
  const picture = icicle(tree, choose, signal);
  const crumbs = h(".line.crumbs", { role: "group", "aria-label": "Path from the opening" });
  const branches = h(".stack.tight"), trail = h(".stack.tight.trail");

  const isNoisy = data.risk != null;
  const noteOn = (node) => tree.note[node] && h("p.remark.soft", tree.note[node]);

  function ending(node) {
    const answer = tree.answer[node];
    if (answer == null) return null;
    if (tree.guess[node] == null) return h("p.line", isNoisy ? "The key names " : "The answer is ", code(game, answer, { size: "little" }));
    return h("p.soft", `The game ends if the answer is ${inWords(game, answer)}.${tree.children[node].length ? " Otherwise:" : ""}`);
  }

  function show(node) {
    picture.zoom(node);
    const crumb = (above) => [
      above > 0 && ["›", reply(game, tree.reply[above])],
      h("button.small", { onclick: () => choose(above), "data-key": `crumb${above}`, "aria-current": above === node }, code(game, tree.name(above), { size: "little" })),
    ];
    const branch = (child, index) => h("li", h(
      "button.branch",
      { onclick: () => choose(child), "data-key": `branch${index}` },
      reply(game, tree.reply[child]), code(game, tree.name(child), { size: "little" }), h("span.soft", { role: "img", "aria-label": tree.reach(child) }, tree.share(child)),
    ));
    const focused = branches.contains(document.activeElement);
    fill(crumbs, pathTo(tree, node).map(crumb));
    fill(
      branches,
      h("h3", `${tree.reach(node)} here`),
      ending(node),
      noteOn(node),
      h("ul.branches", tree.children[node].map(branch)),
    );
    if (focused) (branches.querySelector("button") ?? crumbs.lastChild).focus({ preventScroll: true });
  }

  function choose(node) {
    show(node);
    moved(node);
    announce(`${tree.lead(node)}: ${tree.label(node)}, ${tree.reach(node)}`);
  }

  async function follow(secret) {
    picture.mark([]);
    if (!secret) return fill(trail);
    try {
      const { steps, length, ...found } = await post("follow", { ...source, secret: isBalance(game) ? asFakes(secret, data.example) : asGroup(game, secret) }, signal);
      const path = pathOf(tree, steps.map((step) => step.reply));
      const zoom = (step, index) => h("span.after", index < path.length && h("button.small", { onclick: () => choose(path[index]) }, `${isNoisy ? "" : "of "}${tree.share(path[index])}`, h("span.unseen", `${isNoisy ? " of cases" : " candidates"}: zoom here`)));
      const verdict = `${inWords(game, found.secret)} takes ${count(length, ...game.guess_words)}`;
      const moves = steps.map((step, index) => row(game, index, [step.guess, step.reply], zoom(step, index), noteOn(path[index])));
      const last = path[steps.length], isLeaf = last !== undefined && tree.guess[last] == null;
      const caveat = isNoisy && h("p.soft", "These are its likeliest replies. Others may lead elsewhere.");
      fill(trail, h("h3", verdict), caveat, h("ol.rows", moves), isLeaf && [ending(last), noteOn(last)]);
      picture.mark(path);
      announce(verdict);
    } catch (error) {
      fill(trail, problem(error));
    }
  }

  show(start in tree.children ? +start : 0);
  const element = h(
    "section.card.pane",
    h(".line.spread.title", h("div", h("h2", title), h("p.soft", `${titleOf(spec)} · verified on ${count(data.secrets, "secret")}`)), h("button.icon", { "aria-label": `Close ${title}`, onclick: close }, "×")),
    h(".stack.tight", origin),
    scoreFigures(data, game),
    notices(data.notices),
    data.truncated && h("p.notice", "The tree is too large to draw whole, so its deepest nodes are left out."),
    h(
      ".explore",
      h(".stack.tight", crumbs, picture.element, h("p.soft", "Tap a box to zoom in, and the leftmost to zoom out. The arrow keys and Ctrl with the wheel work too.")),
      h(".stack", trail, branches, lengthsOf(data, game)),
    ),
    downloads(source, spec, data.notations, signal),
    offer,
  );
  return { element, follow };
}
