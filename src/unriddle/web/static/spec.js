// Takes a game's spec apart, and puts it together: family[:argument,key=value,...]

const FILE = /^([^,]*\.(?:csv|tsv|xls[xmb]?|ods|game|json))(?:,(.*))?$/i;

export function parseSpec(spec) {
  const file = spec.match(FILE);
  const isFile = file && !file[1].includes(":");
  const [, name, rest = ""] = isFile ? file : spec.match(/^([^:,]*)[:,]?(.*)$/s);
  const parts = rest.split(",").filter(Boolean);
  const options = Object.fromEntries(parts.filter((part) => part.includes("=")).map((part) => part.split(/=(.*)/s, 2)));
  if (isFile) return { family: /\.game$/i.test(name) ? "file" : /\.json$/i.test(name) ? "saved" : "table", argument: name, options };
  return { family: name === "bulls" ? "ab" : name, argument: parts.find((part) => !part.includes("=")) ?? "", options };
}

export const isFromFile = (family) => family === "file" || family === "table" || family === "saved";

export function writeSpec({ family, argument, options }) {
  const pairs = Object.entries(options).filter(([, value]) => value).map((pair) => pair.join("="));
  const rest = [argument, ...pairs].filter(Boolean).join(",");
  return isFromFile(family) ? rest : `${family}${rest && ":"}${rest}`;
}
