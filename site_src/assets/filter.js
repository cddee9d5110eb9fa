// Chooses and orders the explorer's rows, given the URL's parameters.
import { COLUMNS, hbmInGib } from "./columns.js";
import { bestFirst, isAxisOrder } from "./present.js";

const collator = new Intl.Collator("en", { numeric: true });

export const SORTABLE = { id: { title: "Topology", value: (t) => t.id }, ...COLUMNS };

const TESTS = {
  family: (t, id) => t.family.id === id,
  tool: (t, tool) => t.accepted_by.includes(tool),
  evidence: (t, evidence) => t.evidence === evidence,
  collision: (t, kind) => (kind === "none" ? !t.collisions.length : t.collisions.includes(kind)),
};
const RANGES = { chips: (t) => [t.chips], vms: (t) => t.vms, hbm: (t) => (t.hbm ? [hbmInGib(t)] : []) };

export function chooseRows(catalog, answer, state) {
  let rows = answer ? bestFirst(answer.topologies) : catalog.families.flatMap((family) => family.topologies);
  // A shape that was asked for outright shows in any axis order.
  const isOneShape = answer?.topologies.every((t) => t.shape === answer.topologies[0].shape);
  if (!state.get("orders") && !isOneShape) rows = rows.filter((t) => !isAxisOrder(t));
  for (const [key, test] of Object.entries(TESTS)) {
    const wanted = state.get(key);
    if (wanted) rows = rows.filter((t) => test(t, wanted));
  }
  for (const [key, valuesOf] of Object.entries(RANGES)) {
    const [least, most] = [state.get(`min_${key}`), state.get(`max_${key}`)];
    const [low, high] = [Number(least || 0), Number(most || Infinity)];
    if (least || most) rows = rows.filter((t) => valuesOf(t).some((value) => low <= value && value <= high));
  }
  return sorted(rows, state.get("sort") ?? "");
}

/** A leading minus sorts downward. Unknown values come last either way. */
function sorted(rows, sort) {
  const key = sort.replace(/^-/, "");
  if (!Object.hasOwn(SORTABLE, key)) return rows;
  const { value, isNumeric } = SORTABLE[key];
  const sign = sort.startsWith("-") ? -1 : 1;
  const compare = isNumeric ? (a, b) => a - b : collator.compare;
  const keyed = rows.map((t) => ({ t, key: value(t) }));
  const known = keyed.filter((row) => row.key != null).sort((a, b) => sign * compare(a.key, b.key));
  return [...known, ...keyed.filter((row) => row.key == null)].map(({ t }) => t);
}
