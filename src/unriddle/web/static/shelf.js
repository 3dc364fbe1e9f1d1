// What the browser keeps between visits. The server keeps no upload, so each request carries those that it names.

const KEPT_FILES = 12;

export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    return false; // storage is full or switched off
  }
}

const files = new Map(recall("files"));

/** Gives the name to use in a spec. It holds a hash of the text, so that an old link never meets another list. */
export function keep(name, text) {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  const [, stem, extension = ""] = name.replace(/[^\p{L}\p{N}._-]/gu, "_").match(/^(.*?)(\.[^.]*)?$/);
  const unique = `${stem}-${(hash >>> 0).toString(16).padStart(8, "0")}${extension}`;
  for (const [other, content] of recall("files") ?? []) files.set(other, content); // from other tabs
  files.delete(unique);
  files.set(unique, text);
  let kept = KEPT_FILES;
  while (kept && !remember("files", [...files].slice(-kept))) kept--;
  return unique;
}

/** The uploads that the texts name, and those that these name in turn. */
export function filesFor(...texts) {
  const named = (sources) => [...files].filter(([name]) => sources.some((source) => source?.includes(name)));
  return Object.fromEntries(named([...texts, ...named(texts).map(([, text]) => text)]));
}

export const withoutHashes = (text) => text.replace(/-[0-9a-f]{8}\b/g, "");
