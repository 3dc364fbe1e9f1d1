// The state of a view, as it stands in the URL: #/assistant?game=mastermind&g=1122&r=1A0B

export function address() {
  const [, view, query] = location.hash.match(/^#?\/?([^?]*)\??(.*)$/s);
  return { view, parameters: new URLSearchParams(query) };
}

/** `rows`, pairs of a guess and a reply, are the history. Empty values are left out, and equal states are written alike. */
export function queryOf({ game, rows = [], ...values }) {
  const named = Object.entries(values).sort(([one], [other]) => (one < other ? -1 : 1));
  const pairs = [["game", game], ...named].filter(([, value]) => value != null && value !== "");
  for (const [guess, reply] of rows) pairs.push(["g", guess], ["r", reply]);
  return new URLSearchParams(pairs).toString().replaceAll("%3A", ":").replaceAll("%2C", ",");
}

export function link(view, state = {}) {
  const query = queryOf(state);
  return `#/${view}${query && "?"}${query}`;
}

export function rowsOf(parameters) {
  const replies = parameters.getAll("r");
  return parameters.getAll("g").map((guess, index) => [guess, replies[index] ?? ""]);
}

export function stateIn(query) {
  const parameters = new URLSearchParams(query);
  const values = [...parameters].filter(([key, value]) => value && key !== "g" && key !== "r");
  return { ...Object.fromEntries(values), rows: rowsOf(parameters) };
}

/** A list that a state holds as JSON. Null where there is none, or the address was cut short. */
export function listIn(text) {
  try {
    const list = JSON.parse(text);
    return Array.isArray(list) ? list : null;
  } catch {
    return null;
  }
}
