// The reader of tables says which options to add to a path. The page has labels and buttons for those.
import { address } from "./address.js";

const NAMES = [
  "sheet encoding transpose header skip keep hidden costs needs errors names weights notes ignore only questions",
  "numbers chances ticks signs empty unknown misfits decimal cells guess dates years date-starts first-year order",
  "lists values slots repeated others",
];
const OPTION = `(?:${NAMES.join(" ").replaceAll(" ", "|")})=`;
/** A name from the table. It may hold anything. */
const QUOTED = `(?<!\\w)(?:'[^']*'|"[^"]*")`;

/** HERE stands for the place of the controls. */
const HINTS = [
  [/name it by adding ,questions=HEADING to the path/g, "give it the label “Question”HERE"],
  [/add ,weights=no to the path/g, "give it another labelHERE"],
  [/add ,costs=no to the path/g, "give it the label “An answer”HERE"],
  [/ To leave its column out, add ,ignore=.*/g, " Or leave its column outHERE."],
  [/list the game's in order with ,only=A\+B/g, "leave out those that the game does not showHERE"],
  [/Name those of the game by adding ,only=A\+B to the path/g, "Give those of the game a labelHERE"],
  [/list them in its order with ,only=A\+B/g, "change their labelsHERE"],
  [/Words get their order as in ,order=\S*\w/g, "Type its words under “Words that have an order”HERE"],
  [/see (?:lists=, slots= and )?order=/g, "change its labelHERE"],
  [/add ,values=.*? to the path/g, "give it the label “Equal or not”HERE"],
  [/the values of order=(.*?)\. List/g, (_, words) => `the words ${words.replaceAll("+", ", ")}. List`],
  [/, (?:which|as) [a-z-]+= asks(?: for)?/g, ", which a correction names"],
  [/\s*(?:by adding to the path, say, |, as in |\s+with ),[a-z]+=.*?(?=\.(?:\s|$))/g, ""],
  [/add a rate to its path, such as ,errors=5%/g, "say how often a reply is falseHERE"],
  [/, by [a-z]+= and by [a-z]+=/g, ""],
  [/Mend it, or add (?:one option for each of these|one of these options) to its path\..*/gs, "Choose oneHERE."],
];

const hasOption = (text) => new RegExp(`(?:^|[ ,])${OPTION}`).test(text.replace(new RegExp(QUOTED, "g"), ""));

export function withoutOptions(text) {
  const worded = HINTS.reduce((result, [pattern, words]) => result.replace(pattern, words), text);
  const others = () => worded.split(/(?<=\.) (?=[A-Z`])/).filter((sentence) => !hasOption(sentence));
  const plain = hasOption(worded) ? [...others(), "Change how the table is readHERE."].join(" ") : worded;
  return plain === text ? text : plain.replace(/(?<=[a-z”])HERE/g, address().view === "sheet" ? "" : " in My spreadsheet");
}

/** What a refusal offers to add to the path, in the form of the reader's questions. */
export function readingsIn(problem) {
  const offers = [
    [/,ignore=.*?(?= or, to let such cells|\.$)/, "leave the column out"],
    [/,misfits=unknown/, "let such cells allow any reply"],
    [/,weights=no/, "all answers are equally likely"],
    [/,costs=no/, "the row is an answer"],
  ];
  return offers.map(([pattern, meaning]) => ({ option: problem.match(pattern)?.[0], meaning })).filter(({ option }) => option);
}

/** The reader calls a row a secret, and the page's labels call it an answer. */
export function withAnswers(text) {
  const words = { "a secret": "an answer", secret: "answer" };
  return text.replace(new RegExp(`${QUOTED}|\\b(?:a )?secret`, "g"), (found) => words[found] ?? found);
}
