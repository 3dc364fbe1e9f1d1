// The shell: shows the view that the URL names, and switches the theme.
import { address } from "./address.js";
import { waiting } from "./api.js";
import { assistant } from "./assistant.js";
import { fill, h } from "./dom.js";
import { editor } from "./editor.js";
import { home } from "./home.js";
import { play } from "./play.js";
import { listSearches } from "./searches.js";
import { sheet } from "./sheet.js";
import { recall, remember } from "./shelf.js";
import { solve } from "./solve.js";
import { arrive, tabLink } from "./state.js";
import { tree } from "./tree.js";
import { problem } from "./widgets.js";

const VIEWS = new Map(Object.entries({ assistant, play, solve, tree, editor, sheet }));
const main = document.querySelector("main");
const tabs = document.querySelectorAll("nav a");
let visit;

function updateTabs() {
  for (const tab of tabs) tab.href = tabLink(tab.hash.slice(2).split("?")[0]);
}

/** A view gets its element, the URL's parameters, and a signal that tells when the user has left. */
async function show() {
  arrive();
  const { view, parameters } = address();
  const arriving = visit && main.dataset.view !== view;
  visit?.abort();
  visit = new AbortController();
  main.dataset.view = view;
  document.title = "unriddle";
  for (const tab of tabs) {
    const name = tab.hash.slice(2).split("?")[0];
    tab.ariaCurrent = name === view ? "page" : null;
    if (name === view) document.title = `${tab.textContent} · unriddle`;
  }
  updateTabs();
  const root = h(".stack");
  const key = document.activeElement.dataset.key;
  const lost = main.contains(document.activeElement);
  const loading = waiting("Loading the game…");
  loading.classList.add("late");
  main.style.minHeight = arriving ? "" : `${main.offsetHeight}px`; // a view that is drawn again keeps its place
  fill(main, root, loading);
  if (arriving) scrollTo(0, 0);
  if (arriving || lost) main.focus({ preventScroll: true });
  try {
    await (VIEWS.get(view) ?? home)(root, parameters, visit.signal);
  } catch (error) {
    root.append(problem(error));
  }
  loading.remove();
  if (root.isConnected) main.style.minHeight = "";
  if (key && document.activeElement === main) root.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus();
}

const system = matchMedia("(prefers-color-scheme: dark)");
const switcher = document.getElementById("theme");

function paint(theme = recall("theme") ?? (system.matches ? "dark" : "light")) {
  document.documentElement.dataset.theme = theme;
  switcher.ariaPressed = theme === "dark";
  dispatchEvent(new Event("themechange"));
}

switcher.onclick = () => {
  const theme = switcher.ariaPressed === "true" ? "light" : "dark";
  remember("theme", theme);
  paint(theme);
};
system.onchange = () => paint();
document.getElementById("skip").onclick = () => main.focus();
addEventListener("hashchange", show);
addEventListener("recorded", updateTabs);
for (const tab of tabs) tab.onclick = tab.onpointerdown = updateTabs; // the editor's text may have changed
paint();
show();
listSearches();
