// Lays out the nodes of /api/tree: each gets a stretch of the unit interval, in proportion to its candidates.
// In a table with errors the proportion is the chance of getting there.
import { inWords, replyInWords } from "./pieces.js";
import { count as counted, number } from "./widgets.js";
import { percent } from "./wording.js";

export function layOut(nodes, game) {
  const { parent, chance } = nodes, isByChance = chance[0] != null;
  const count = isByChance ? chance : nodes.count;
  const children = parent.map(() => []);
  parent.forEach((above, node) => children[above]?.push(node));
  const top = new Float64Array(parent.length), size = new Float64Array(parent.length);
  const height = new Uint32Array(parent.length);
  size[0] = 1;
  children.forEach((below, node) => {
    below.sort((one, other) => count[other] - count[one]);
    // With lies a candidate reaches several children.
    const whole = Math.max(count[node], below.reduce((sum, child) => sum + count[child], 0)) || 1;
    let at = top[node];
    for (const child of below) {
      top[child] = at;
      at += size[child] = (size[node] * count[child]) / whole;
    }
  });
  for (let node = parent.length - 1; node > 0; node--) height[parent[node]] = Math.max(height[parent[node]], height[node] + 1);
  const name = (node) => nodes.guess[node] ?? nodes.answer[node] ?? "";
  return {
    ...nodes, children, top, size, height, name,
    /** The reply that leads to a node, with the signs that its tiles bear. */
    lead: (node) => (node ? replyInWords(game, nodes.reply[node]) : "Start"),
    label: (node) => inWords(game, name(node)),
    /** How much reaches a node: `share` is the bare figure, and `reach` has its unit. */
    share: (node) => (isByChance ? percent(chance[node]) : number(count[node])),
    reach: (node) => (isByChance ? `${percent(chance[node])} of cases` : counted(count[node], "candidate")),
  };
}

/** The nodes from the root down to this one. */
export function pathTo(tree, node) {
  const path = [];
  for (; node >= 0; node = tree.parent[node]) path.unshift(node);
  return path;
}

/** The nodes that these replies lead through. */
export function pathOf(tree, replies) {
  const path = [0];
  for (const reply of replies) {
    const next = tree.children[path.at(-1)].find((child) => tree.reply[child] === reply);
    if (next === undefined) break;
    path.push(next);
  }
  return path;
}
