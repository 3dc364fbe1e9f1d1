// Takes a spreadsheet in. Another version of a file, or a sheet that was read before, gets its corrections back.
import { post } from "./api.js";
import { fill, h } from "./dom.js";
import { keep } from "./shelf.js";
import { optionsIn, parseSpec, withOption } from "./spec.js";
import { change, earlierReading, openGame, stateOf } from "./state.js";
import { problem, readUpload, upload } from "./widgets.js";

const ALL_LOST = "All of them, since the earlier version could not be compared with this one";

/** The spec of the upload with the corrections of the spec `earlier`, and in words those that are `lost`. */
async function carriedOver(earlier, upload) {
  const { argument, options } = parseSpec(earlier);
  if (argument === upload) return { game: earlier, lost: [] };
  if (!Object.keys(options).length) return { game: upload, lost: [] };
  return post("correct", { earlier, game: upload }).catch(() => ({ game: upload, lost: [ALL_LOST] }));
}

/** The state's `lost` has the `texts` of the lost corrections, the spec that they came `from`, and the one they led `to`. */
export const lostIn = (state) => JSON.parse(state.lost ?? "{}");

function open(game, texts, from) {
  openGame("sheet", game); // it draws once the table is read
  change({ lost: texts.length ? JSON.stringify({ texts: [...new Set(texts)], from, to: game }) : null }, true);
}

/** The first of several sheets is named too, so that its corrections are found again after a visit to another. */
async function withSheetNamed(spec) {
  const { argument, options } = parseSpec(spec);
  const grid = options.sheet || /\.[ct]sv$/i.test(argument) ? null : await post("table", { game: spec }).catch(() => null);
  return grid?.sheets.length > 1 ? withOption(spec, "sheet", grid.sheet_references[grid.sheets.indexOf(grid.sheet)]) : spec;
}

/** Whether a file of this upload's name was read before, and corrected. */
export function hasCorrections(upload) {
  const isCorrection = ([option]) => !["lies", "guess"].includes(option);
  return optionsIn(earlierReading(upload) ?? "").some(isCorrection);
}

export async function takeSpreadsheet(content, name) {
  const upload = keep(name, content);
  const latest = earlierReading(upload) ?? upload;
  // A version that lost corrections may have been a slip. If the user has not touched it, the one before it counts.
  const { texts = [], from, to } = lostIn(stateOf("sheet", upload));
  const [earlier, unseen] = from && to === latest ? [from, []] : [latest, texts];
  const { game, lost } = await carriedOver(earlier, upload);
  open(await withSheetNamed(game), [...unseen, ...lost], earlier);
  scrollTo(0, 0);
}

/** Each sheet has corrections of its own. `reference` is what the option calls the chosen one. */
export async function openSheet(upload, reference) {
  const bare = withOption(upload, "sheet", reference);
  const earlier = earlierReading(bare) ?? bare;
  const { game, lost } = await carriedOver(earlier, upload);
  const isChosen = parseSpec(game).options.sheet === reference;
  const all = isChosen || optionsIn(earlier).length < 2 ? lost : [ALL_LOST];
  open(isChosen ? game : bare, [...(lostIn(stateOf("sheet", upload)).texts ?? []), ...all]);
}

/** Takes a file that is chosen, or dropped anywhere on the page while `signal` lasts. */
export function dropZone(signal) {
  const message = h(".stack");
  function take(content, name) {
    if (!/\.(csv|tsv|xls[xmb]?|ods)$/i.test(name)) {
      return fill(message, problem({ message: `${name} is no spreadsheet. Save it as .xlsx, .ods or .csv.` }));
    }
    fill(message, h("p.waiting", `Reading ${name}…`));
    takeSpreadsheet(content, name);
  }
  async function drop(event) {
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (file) take(await readUpload(file), file.name);
  }
  addEventListener("dragover", (event) => event.preventDefault(), { signal });
  addEventListener("drop", drop, { signal });
  const text = "Drop a spreadsheet here, with a row for each fault, species or suspect and a column for each question.";
  return h(".drop", h("p", text), upload("Choose a spreadsheet", take), message);
}
