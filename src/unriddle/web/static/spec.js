// Takes a game's spec apart, and puts it together: family[:argument,key=value,...]

const FILE = /^([^,]*\.(?:csv|tsv|xls[xmb]?|ods|game|json))(?:,(.*))?$/i;
/** These options of a table add up, so one that stands several times has a list of values. */
const REPEATED = /^(skip|keep|errors|notes|ignore|only|questions|numbers|chances|ticks|signs|unknown|dates|years|order|lists|values|slots)$/;

export function parseSpec(spec) {
  const file = spec.match(FILE);
  const isFile = file && !file[1].includes(":");
  const [, name, rest = ""] = isFile ? file : spec.match(/^([^:,]*)[:,]?(.*)$/s);
  const parts = rest.split(",").filter(Boolean);
  const options = {};
  for (const [option, value] of parts.filter((part) => part.includes("=")).map((part) => part.split(/=(.*)/s, 2))) {
    options[option] = isFile && REPEATED.test(option) && option in options ? [options[option], value].flat() : value;
  }
  if (isFile) return { family: /\.game$/i.test(name) ? "file" : /\.json$/i.test(name) ? "saved" : "table", argument: name, options };
  return { family: name === "bulls" ? "ab" : name, argument: parts.find((part) => !part.includes("=")) ?? "", options };
}

export const isFromFile = (family) => family === "file" || family === "table" || family === "saved";

export function writeSpec({ family, argument, options }) {
  const pairs = Object.entries(options).flatMap(([option, value]) => [value].flat().filter(Boolean).map((one) => `${option}=${one}`));
  const rest = [argument, ...pairs].filter(Boolean).join(",");
  return isFromFile(family) ? rest : `${family}${rest && ":"}${rest}`;
}

/** The options after a file's path, as pairs in their order. */
export const optionsIn = (spec) => spec.split(",").slice(1).filter((part) => part.trim()).map((part) => part.split(/=(.*)/s, 2));

const withPairs = (spec, pairs) => [spec.split(",")[0], ...pairs.map((pair) => pair.join("="))].join(",");

export const withoutOption = (spec, isIt) => withPairs(spec, optionsIn(spec).filter((pair) => !isIt(...pair)));

/** `values` are none, one or several. They replace those of the option for which `isReplaced` holds. */
export function withOption(spec, name, values, isReplaced = () => true) {
  const others = optionsIn(spec).filter(([option, value]) => option !== name || !isReplaced(value));
  return withPairs(spec, [...others, ...[values].flat().filter(Boolean).map((value) => [name, value])]);
}
