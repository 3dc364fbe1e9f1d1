// The buttons that save a strategy. The saved file names its lists as the user does.
import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { fileName, uploadsIn } from "./shelf.js";
import { isFromFile, parseSpec } from "./spec.js";
import { download, problem } from "./widgets.js";

const LABELS = {
  json: "Strategy file",
  html: "Page that asks",
  key: "Numbered key",
  svg: "Flow chart",
  dot: "Graph for Graphviz",
  paths: "List of games",
  arai: "Arai’s notation",
  huang: "Huang’s notation",
  irving: "Irving’s notation",
  selby: "Selby’s notation",
};
const SELF_CONTAINED = ["json", "dot", "html", "key", "svg"];

/** A comma would end the name inside a spec. */
const savedName = (upload) => fileName(upload).replaceAll(",", "_");

/** A file's strategy is named after that file and its sheet. The server's name has the whole spec. */
function nameFor(spec, served) {
  const { family, argument, options } = parseSpec(spec);
  if (!isFromFile(family)) return served;
  const words = [fileName(argument).replace(/\.[^.]*$/, ""), options.sheet, family === "table" ? "key" : "strategy"];
  return words.filter(Boolean).join(" - ") + served.slice(served.indexOf("."));
}

function companions(uploads) {
  const save = ([upload, content]) => h("button.small", { onclick: () => download(savedName(upload), content) }, `Save ${savedName(upload)}`);
  return h(".line", h("p.soft", "To open it again, keep it beside the game's files:"), uploads.map(save));
}

/** `source` names the strategy to the server, and `spec` is its game. */
export function downloads(source, spec, notations, signal) {
  const message = h(".stack");
  const uploads = uploadsIn(spec);
  const names = Object.fromEntries(uploads.map(([upload]) => [upload, savedName(upload)]));
  async function save(to) {
    try {
      const { name, text } = await post("convert", { ...source, to, names }, signal);
      download(nameFor(spec, name), text);
      fill(message, uploads.length > 0 && !SELF_CONTAINED.includes(to) && companions(uploads));
    } catch (error) {
      fill(message, problem(error));
    }
  }
  const buttons = notations.map((to) => h("button.small", { onclick: () => save(to) }, LABELS[to] ?? to));
  return h(".stack.tight", h("h3", "Download as"), h(".line", buttons), message);
}
