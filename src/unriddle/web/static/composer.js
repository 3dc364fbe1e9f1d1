// Where a move is entered, by tapping or by typing.
import { columnTiles, entryNamed, firstMarks, marksOf, nameList, nextMark } from "./attributes.js";
import { balance, coinKeys, isBalance, isUneven } from "./balance.js";
import { fill, h } from "./dom.js";
import { letterKeys, onTiles } from "./keyboard.js";
import { inWords, legend, MARKS, piece, reply, symbolsOf } from "./pieces.js";
import { measurementOf } from "./readings.js";
import { DOUBLE_TAP_MS, ignoreSecondTap, submitOnEnter } from "./taps.js";
import { field, problem, tick } from "./widgets.js";

const MOST_KEYS = 64, KEYS_IN_A_ROW = 7;
const NEXT_MARK = { B: "Y", Y: "G", G: "B" };

export function repliesTo(game, guess) {
  const measured = measurementOf(game, guess);
  if (measured) return measured.name === guess ? null : ["yes", "no", "?"];
  const name = guess.trim().split(/[\s(]/)[0];
  const question = (game.questions ?? game.columns)?.find((one) => one.name === guess) ?? game.experiments?.find((one) => one.name === name);
  const replies = question?.replies ?? game.replies;
  if (game.table && game.questions && !question) return null;
  return game.table && replies ? [...new Set([...replies, "?"])] : replies;
}

function keys(game, press) {
  const key = (symbol) => ({ "aria-label": game.colours?.[symbol] ?? symbol, onclick: () => press(symbol) });
  if (!game.words) {
    const columns = Math.ceil(game.symbols.length / Math.ceil(game.symbols.length / KEYS_IN_A_ROW));
    const pegs = game.symbols.map((symbol) => piece(game, symbol, { tag: "button", ...key(symbol) }));
    return h(".keys.pegs", { role: "group", "aria-label": "Pegs", "--columns": columns }, pegs);
  }
  return letterKeys(game, press);
}

/** For a game in the language: `write(change)` turns the guess's text into a new one. */
function experimentKeys({ experiments, alphabet }, write) {
  if (!experiments || experiments.length + alphabet.length > MOST_KEYS) return null;
  const name = (one) => h("button", { onclick: () => write(() => one.name) }, one.name, one.arity > 0 && h("span.soft", `+${one.arity}`));
  const symbol = (text) => h("button", { onclick: () => write((guess) => `${guess} ${text}`) }, text);
  return h(".keys", { role: "group", "aria-label": "Experiments and their symbols" }, experiments.map(name), h("span.break"), alphabet.map(symbol));
}

/**
 * `submit(guess, reply)` may throw, and its message is shown. `drafted(guess)` hears of each whole guess, and of null.
 * Without `replying`, only a guess is asked for.
 */
export function composer(game, { replying, action, submit, drafted }) {
  const tappable = game.symbols && game.symbols.length <= MOST_KEYS;
  const marking = replying && (game.board === "tiles" || !!game.attributes);
  const weighs = isBalance(game), listed = game.questions && !weighs && !game.attributes;
  let draft, marks, chosen, busy = 0, sentAt = -Infinity, solved = [];

  const typing = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const offered = listed && [...((replying && game.measurements) || []), ...game.questions];
  const option = (name) => h("option", { value: name }, inWords(game, name));
  const input = listed
    ? h("select", { onchange: typed }, h("option", { value: "" }, "Choose…"), [...new Set(offered.map(({ name }) => name))].map(option))
    : h("input", { ...typing, oninput: typed, placeholder: tappable ? "or type it" : game.attributes && "type a name", list: game.attributes && "names" });
  const isAnswer = h("input", { type: "checkbox" }), twin = tick("That was the answer", isAnswer);
  const typedReply = h("input", typing);
  const slots = h(game.boards && marking ? ".slots.boards" : ".slots"), replies = h(".stack.tight"), message = h(".stack");
  const button = h("button.primary", { type: "submit" }, action);

  function typed() {
    const spell = (symbol) => game.symbols.find((known) => known.toLowerCase() === symbol.toLowerCase()) ?? symbol;
    const symbols = game.symbols ? symbolsOf(game, game.separator ? input.value : onTiles(game, input.value).replace(/\s/g, "")).map(spell) : [];
    draft = Array.from({ length: game.length ?? 0 }, (_, place) => symbols[place]);
    changed();
  }

  function put(place, symbol) {
    if (place < 0) return;
    draft[place] = symbol;
    input.value = draft.filter(Boolean).join(game.separator ?? "");
    changed();
  }

  function changed() {
    fill(message);
    draw();
    drafted?.((draft.every(Boolean) && input.value) || null);
  }

  function slot(symbol, place, board) {
    const mark = marking && symbol ? marks[board][place] : null;
    function onclick() {
      if (!mark) return put(place, undefined);
      marks[board][place] = NEXT_MARK[mark];
      draw();
    }
    const label = `${game.boards && marking ? `Board ${board + 1}, place` : "Place"} ${place + 1}: ${symbol ?? "empty"}${mark ? `, ${MARKS[mark]}` : symbol ? ", remove" : ""}`;
    const element = piece(game, symbol, { tag: "button", mark, onclick, tabindex: symbol ? null : -1, "aria-label": label, "data-key": `slot${board} ${place}` });
    element.classList.toggle("next", place === draft.indexOf(undefined));
    return element;
  }

  function choice(text) {
    function onclick() {
      chosen = text;
      draw();
    }
    return h("button", { onclick, "aria-pressed": text === chosen, "data-key": `reply${text}` }, reply(game, text));
  }

  function turnColumn(place) {
    marks[0][place] = nextMark(game.attributes[place], marks[0][place]);
    draw();
  }

  function draw() {
    // A twin of the secret gets the same marks as the secret.
    twin.hidden = !(game.attributes && marking && entryNamed(game, input.value)?.has_twin && marks[0].every((mark) => mark === "G"));
    if (game.attributes) return fill(slots, marking ? columnTiles(game, input.value, marks[0], turnColumn) : entryNamed(game, input.value) && columnTiles(game, input.value));
    const board = (own, index) => (own ? h(".code", { "--length": draft.length }, draft.map((symbol, place) => slot(symbol, place, index))) : h("span.soft", "solved"));
    fill(slots, weighs ? balance(input.value, chosen) : (marking ? marks : [true]).map(board));
    if (!replying || marking) return;
    const options = repliesTo(game, input.value);
    if (!options?.includes(chosen)) chosen = null;
    if (!options) return fill(replies, input.value && field("Reply", typedReply));
    fill(replies, h(".line.spread", h("h3", "Reply"), legend(game)), h(".replies", { role: "group", "aria-label": "Reply" }, options.map(choice)));
  }

  async function onsubmit(event) {
    event.preventDefault();
    if (busy && (replying || !input.value.trim())) return; // a player may enter the next guess before the reply has come
    if (!input.value && event.timeStamp - sentAt < DOUBLE_TAP_MS) return; // a double tap, where the browser counts none
    busy++;
    const answer = !twin.hidden && isAnswer.checked ? game.winning_reply : marking ? marks.map((own) => own?.join("") ?? "-").join("/") : repliesTo(game, input.value) ? chosen : typedReply.value;
    const guess = input.value.trim(), label = button.textContent;
    try {
      if (!guess) throw new Error(`Enter the ${game.guess_words[0]} first.`);
      if (weighs && isUneven(guess)) throw new Error("Put as many coins on one pan as on the other.");
      if (replying && !answer) throw new Error("Choose the reply that it got.");
      sentAt = event.timeStamp;
      ignoreSecondTap();
      set(); // at once, since the user may type on while the server thinks
      await submit(guess, answer);
    } catch (error) {
      if (!input.value) set(guess, answer, label);
      fill(message, problem(error));
      element.scrollIntoView({ block: "nearest" });
    }
    busy--;
  }

  const blank = (board) => (solved[board] ? null : game.attributes ? firstMarks(game) : [..."B".repeat(game.length ?? 0)]);

  function set(guess = "", answer = null, label = action) {
    // Any number makes a threshold, so the list cannot hold them all.
    if (listed && measurementOf(game, guess) && ![...input.options].some(({ value }) => value === guess)) input.append(option(guess));
    input.value = guess;
    typedReply.value = answer ?? "";
    chosen = answer;
    isAnswer.checked = answer === game.winning_reply;
    marks = answer && marking ? answer.split("/").map((own) => (own === "-" ? null : game.attributes ? marksOf(game, own) : [...own])) : Array.from({ length: game.boards ?? 1 }, (_, board) => blank(board));
    if (game.boards) marks = marks.map((own) => (own?.[0] === "?" ? [..."B".repeat(game.length)] : own)); // tiles that are still to enter
    button.textContent = label;
    typed();
  }

  /** Says for each board whether it is solved, and so gets no more marks. */
  function skip(boards) {
    solved = boards;
    marks = marks.map((own, board) => (own && !solved[board] ? own : blank(board)));
    draw();
  }

  function write(change) {
    input.value = change(input.value.trim());
    typed();
  }

  const pad = tappable ? keys(game, (symbol) => put(draft.indexOf(undefined), symbol)) : weighs ? coinKeys(game, write) : !listed && experimentKeys(game, write);
  const shorten = () => (tappable ? put(draft.findLastIndex(Boolean), undefined) : write((guess) => (weighs ? "" : guess.replace(/\s*\S+$/, ""))));
  const erase = h("button.icon", { "aria-label": "Erase", onclick: shorten }, "⌫");
  const erasing = weighs ? h("button.small", { onclick: shorten }, "Empty the pans") : erase;
  const element = h(
    "form.stack.composer",
    { onsubmit },
    message,
    (game.symbols || weighs || game.attributes) && slots,
    twin,
    game.attributes && nameList(game),
    marking ? h(".line.spread", h("p.soft", "Tap a tile to change its mark."), legend(game)) : !replying && legend(game),
    pad,
    h(".line", h("label.line.grow.typed", { hidden: weighs }, h("span.label", game.guess_words[0]), input), pad && erasing, (marking || !replying) && button),
    replies,
    replying && !marking && button,
  );
  submitOnEnter(element);
  set();
  return { element, set, skip, focus: () => ((marking ? slots.querySelector("button:not(.hole)") : input.value && replies.querySelector("button")) || (weighs ? pad.querySelector("button") : input)).focus() };
}
