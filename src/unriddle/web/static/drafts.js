// The editor's texts. Each tab writes a draft of its own, so no tab overwrites another's.
import { recall, recallInTab, remember, rememberInTab } from "./shelf.js";

const KEPT_DRAFTS = 10;

/** A copy of a tab inherits its storage, so only a reload goes on with the same draft. */
const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
const visit = (isReload && recallInTab("visit")) || crypto.randomUUID();
rememberInTab("visit", visit);

/** The latest first. The key "draft" has the one text that older versions kept. */
export function drafts() {
  const older = recall("draft");
  return recall("drafts") ?? (older ? [{ text: older, time: Date.now() }] : []);
}

export const ownDraft = () => recallInTab("draft") ?? drafts()[0]?.text;

/** An example takes no room among the drafts. */
export function keepDraft(text, isExample) {
  rememberInTab("draft", text);
  if (isExample || drafts().some((draft) => draft.text === text)) return;
  const others = drafts().filter((draft) => draft.visit !== visit);
  const own = { visit, text, time: Date.now() };
  remember("drafts", [own, ...others].slice(0, KEPT_DRAFTS));
}
