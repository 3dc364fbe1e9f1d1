// A chart of the two bounds of a search over time.
import { h } from "./dom.js";
import { number } from "./widgets.js";

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** `trace` holds [seconds, lower, upper], and lasts until `seconds`. */
export function boundsChart(trace, seconds) {
  const values = trace.flatMap(([, ...bounds]) => bounds).filter((value) => value != null);
  if (!values.length) return null;
  const low = Math.min(...values), high = Math.max(...values), start = trace[0][0];
  const x = (time) => (96 * (time - start)) / (Math.max(seconds, trace.at(-1)[0]) - start || 1);
  const y = (value) => (high === low ? 50 : 94 - (88 * (value - low)) / (high - low));
  function steps(column) {
    const known = trace.filter((point) => point[column] != null);
    return known.flatMap((point, index) => [x(point[0]), known[index + 1] ? x(known[index + 1][0]) : 100].map((at) => `${at},${y(point[column])}`));
  }
  const lower = steps(1), upper = steps(2);
  const known = upper[0]?.split(",")[0] ?? 100; // until then the gap has no roof
  const roof = [...upper.toReversed(), `${known},0`, "0,0"];
  const picture = svg(
    "svg",
    { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": "The two bounds over time" },
    svg("polygon", { class: "gap", points: [...lower, ...roof].join(" ") }),
    svg("polyline", { class: "upper", points: upper.join(" ") }),
    svg("polyline", { class: "lower", points: lower.join(" ") }),
  );
  return h(
    "figure.chart",
    h(".scale", { "aria-hidden": true }, h("span", high > low && number(high)), high === low && h("span", number(high)), h("span", high > low && number(low))),
    picture,
    h("figcaption.legend", h("span.line", h("span.stroke.upper"), "Best found"), h("span.line", h("span.stroke.lower"), "Lower bound"), h("span", `${start.toFixed(1)} to ${seconds.toFixed(1)} s`)),
  );
}
