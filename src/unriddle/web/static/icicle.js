// A strategy on a canvas: a column for each guess, and a box for each node, as tall as its share of the candidates.
import { h, withoutOverrides } from "./dom.js";

const LEAST_COLUMN = 105, ZOOM_MS = 280, LABEL_HEIGHT = 15;
const HUES = [243, 215, 188, 155, 75, 30, 350, 290];

/** Breaks a text at its blanks into lines of `width` characters. The last of `most` lines has all the rest. */
function wrapped(text, width, most) {
  const [first, ...words] = text.split(" "), lines = [first];
  for (const word of words) {
    const last = lines.at(-1), isFull = last.length > 1 && last.length + 1 + word.length > width;
    if (isFull && lines.length < most) lines.push(word);
    else lines[lines.length - 1] += ` ${word}`;
  }
  return lines;
}

/** `choose(node)` is called when the user picks a node. Gives the element, `zoom(node)` and `mark(path)`. */
export function icicle(tree, choose, signal) {
  const canvas = h("canvas", { tabindex: 0, role: "application", "aria-label": "The tree. Right and left arrows go down and up a level; up and down arrows go to the other replies." });
  const context = canvas.getContext("2d");
  let current = 0, marked = new Set(), frame, width = 0, height = 0, drag = null;
  let view = viewOf(0);

  function viewOf(node) {
    const columns = Math.min(tree.height[node] + 1, Math.max(3, Math.floor(width / LEAST_COLUMN)));
    return { top: tree.top[node], size: tree.size[node] || 1, left: tree.depth[node], columns: Math.max(columns, 2) };
  }

  function label(node, x, y, w, tall) {
    const [upper, lower] = [Math.max(y, 0), Math.min(y + tall, height)];
    const roomy = lower - upper > 40, at = roomy ? upper + 15 : (upper + lower) / 2;
    const name = (marked.has(node) ? "▸ " : tree.guess[node] == null ? "→ " : "") + withoutOverrides(tree.label(node));
    const cut = (text, room) => (text.length * 7.3 > room ? `${text.slice(0, Math.max(0, room / 7.3 - 1))}…` : text);
    const lines = wrapped(name, (w - 16) / 7.3, Math.floor((lower - upper - 25) / LABEL_HEIGHT)).map((line) => cut(line, w - 16));
    const [shown] = lines, reply = withoutOverrides(tree.lead(node));
    context.font = "bold 12px ui-monospace, Menlo, Consolas, monospace";
    lines.forEach((line, index) => context.fillText(line, x + 8, at + index * LABEL_HEIGHT));
    const used = context.measureText(`${shown} `).width;
    context.font = "11px ui-monospace, Menlo, Consolas, monospace";
    if (roomy) context.fillText(cut(node ? `${reply} · ${tree.share(node)}` : tree.share(node), w - 6), x + 8, at + lines.length * LABEL_HEIGHT + 1);
    else if (reply.length * 7 < w - used - 14) context.fillText(reply, x + 8 + used, at);
  }

  function draw() {
    const dark = document.documentElement.dataset.theme === "dark";
    const ink = dark ? "#f3f1ec" : "#1b1c26", w = width / view.columns;
    const painted = []; // for each depth, how far down; boxes thinner than a pixel are drawn once a pixel
    context.clearRect(0, 0, width, height);
    context.textBaseline = "middle";
    const pending = [0], outlines = [];
    while (pending.length) {
      const node = pending.pop(), depth = tree.depth[node];
      const x = (depth - view.left) * w, y = ((tree.top[node] - view.top) / view.size) * height, tall = (tree.size[node] / view.size) * height;
      if (x >= width || y >= height || y + tall <= 0) continue;
      for (let index = tree.children[node].length; index--; ) pending.push(tree.children[node][index]);
      if (x + w <= 0) continue;
      const upper = Math.max(y, -8), box = [x, upper, w - 3, Math.max(Math.min(y + tall, height + 8) - upper - (tall > 3 ? 1.5 : 0.4), 0.7)];
      if (marked.has(node)) outlines.push(box);
      if (tall < 1 && y + tall < painted[depth]) continue;
      painted[depth] = y + Math.max(tall, 1) - 0.01;
      context.fillStyle = `hsl(${HUES[depth % HUES.length]} ${dark ? "38% 33%" : tall < 3 ? "45% 68%" : "55% 81%"})`;
      context.beginPath();
      context.roundRect(...box, tall > 8 ? 4 : 0);
      context.fill();
      context.fillStyle = ink;
      if (Math.min(y + tall, height) - Math.max(y, 0) >= LABEL_HEIGHT) label(node, x, y, w, tall);
    }
    context.strokeStyle = ink;
    context.lineWidth = 2;
    for (const [x, y, wide, tall] of outlines) context.strokeRect(x + 1, y + 1, wide - 2, Math.max(tall - 2, 1));
  }

  function zoom(node) {
    current = node;
    const from = view, to = viewOf(node), start = performance.now();
    const still = !width || matchMedia("(prefers-reduced-motion: reduce)").matches;
    cancelAnimationFrame(frame);
    (function step() {
      const part = still ? 1 : Math.min((performance.now() - start) / ZOOM_MS, 1), eased = 1 - (1 - part) ** 3;
      view = Object.fromEntries(Object.keys(to).map((key) => [key, from[key] + (to[key] - from[key]) * eased]));
      if (width) draw();
      if (part < 1) frame = requestAnimationFrame(step);
    })();
  }

  function nodeAt({ offsetX, offsetY }) {
    const depth = Math.floor(view.left + (offsetX / width) * view.columns + 1e-6), at = view.top + (offsetY / height) * view.size;
    let node = 0;
    while (node !== undefined && tree.depth[node] < depth) node = tree.children[node].find((child) => at >= tree.top[child] && at < tree.top[child] + tree.size[child]);
    return node;
  }

  function pan(top, size = view.size) {
    view = { ...view, size, top: Math.max(0, Math.min(top, 1 - size)) };
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  }

  canvas.onpointerdown = (event) => (drag = { y: event.offsetY, top: view.top, moved: false });
  canvas.onpointermove = (event) => {
    if (drag && event.buttons && (drag.moved ||= Math.abs(event.offsetY - drag.y) > 5)) return pan(drag.top - ((event.offsetY - drag.y) / height) * view.size);
    const node = nodeAt(event);
    canvas.title = node === undefined ? "" : withoutOverrides(`${tree.lead(node)} → ${tree.label(node)}, ${tree.reach(node)}`);
  };
  canvas.onclick = (event) => {
    const node = nodeAt(event);
    if (node !== undefined && !drag?.moved) choose(node === current ? Math.max(tree.parent[node], 0) : node);
  };
  canvas.onwheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return; // a plain wheel scrolls the page; a pinch arrives with Ctrl
    event.preventDefault();
    const size = Math.max(0.5 / Math.max(tree.count[0], tree.parent.length), Math.min(1, view.size * 1.005 ** event.deltaY));
    pan(view.top + (event.offsetY / height) * (view.size - size), size);
  };
  canvas.onkeydown = (event) => {
    const siblings = tree.children[tree.parent[current]] ?? [], place = siblings.indexOf(current);
    const moves = { ArrowRight: tree.children[current][0], ArrowLeft: tree.parent[current], ArrowUp: siblings[place - 1], ArrowDown: siblings[place + 1], Home: 0 };
    if (!(event.key in moves) || event.altKey) return;
    event.preventDefault();
    if (moves[event.key] >= 0) choose(moves[event.key]);
  };

  const observer = new ResizeObserver(() => {
    ({ clientWidth: width, clientHeight: height } = canvas);
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    context.scale(devicePixelRatio, devicePixelRatio);
    view = viewOf(current);
    if (width) draw();
  });
  observer.observe(canvas);
  signal.addEventListener("abort", () => observer.disconnect());
  addEventListener("themechange", draw, { signal });

  function mark(path) {
    marked = new Set(path);
    if (width) draw();
  }
  return { element: canvas, zoom, mark };
}
