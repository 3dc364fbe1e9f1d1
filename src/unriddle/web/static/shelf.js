// What the browser keeps between visits. The server keeps no upload, so each request carries those that it names.

const KEPT_FILES = 12;

export function recall(key, storage = "localStorage") {
  try {
    return JSON.parse(window[storage].getItem(key));
  } catch {
    return null;
  }
}

export function remember(key, value, storage = "localStorage") {
  try {
    window[storage].setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false; // storage is full or switched off
  }
}

export const recallInTab = (key) => recall(key, "sessionStorage");
export const rememberInTab = (key, value) => remember(key, value, "sessionStorage");

const files = new Map(recall("files"));
const origins = new Map(recall("origins"));
const tooLarge = new Set();
/** Each kind has its own KEPT_FILES. When storage is full, the first kinds go first. */
const KINDS = ["draft", "strategy", "game"];
const kindOf = (name) => origins.get(name)?.kind ?? "game";

/**
 * Gives the name to use in a spec. It holds a hash of the text, so that an old link never meets another list.
 * A workbook's content is {base64}.
 */
export function keep(name, content, kind = "game") {
  const text = content.base64 ?? content;
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  const [, stem, extension = ""] = name.replace(/[^\p{L}\p{N}._-]/gu, "_").match(/^(.*?)(\.[^.]*)?$/);
  const unique = `${stem}-${(hash >>> 0).toString(16).padStart(8, "0")}${extension}`;
  for (const [other, content] of recall("files") ?? []) files.set(other, content); // from other tabs
  for (const [other, origin] of recall("origins") ?? []) origins.set(other, origin);
  files.delete(unique);
  files.set(unique, content);
  origins.set(unique, { name, kind });
  if (!remember("files", [[unique, content]])) tooLarge.add(unique); // then no other file need make room for it
  const fitting = [...files].filter(([other]) => !tooLarge.has(other));
  const kept = KINDS.flatMap((each) => fitting.filter(([other]) => kindOf(other) === each).slice(-KEPT_FILES));
  while (kept.length && !remember("files", kept)) kept.shift();
  remember("origins", [...origins].filter(([other]) => kept.some(([name]) => name === other)));
  return unique;
}

export const outlastsReload = (name) => !tooLarge.has(name);
export const contentOf = (name) => files.get(name);
export const uploadsIn = (text) => [...files].filter(([name]) => text?.includes?.(name));
export const isDraft = (name) => kindOf(name) === "draft";
export const isEarlierText = (name) => isDraft(name) && contentOf(name) !== (recallInTab("draft") ?? contentOf(name));

/** The uploads that the texts name, and those that these name in turn. */
export function filesFor(...texts) {
  const named = (sources) => sources.flatMap(uploadsIn);
  return Object.fromEntries(named([...texts, ...named(texts).map(([, text]) => text)]));
}

/** A strategy's first lines name its game's files as the user does. Of uploads with one name, the latest counts. */
export function filesOfStrategy(strategy) {
  const heading = String(contentOf(strategy) ?? "").slice(0, 1000);
  const uploads = [...files].filter(([name]) => kindOf(name) !== "strategy" && heading.includes(fileName(name)));
  return Object.fromEntries(uploads.map(([name, content]) => [fileName(name), content]));
}

/** The latest upload of a game's file that the user calls so, or undefined. */
export const latestUpload = (name) => [...files.keys()].findLast((one) => kindOf(one) !== "strategy" && fileName(one) === name);

export const withoutHashes = (text) => text.replace(/-[0-9a-f]{8}\b/g, "");
export const fileName = (name) => origins.get(name)?.name ?? withoutHashes(name);
