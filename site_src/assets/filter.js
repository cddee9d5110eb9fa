// Chooses and orders the explorer's rows, given the URL's parameters.
import { COLUMNS, hbmInGib } from "./columns.js";
import { bestFirst, isAxisOrder } from "./present.js";

const collator = new Intl.Collator("en", { numeric: true });

export const SORTABLE = { id: { title: "Topology", value: (t) => t.id }, ...COLUMNS };

export function chooseRows(catalog, answer, state) {
  const wants = (key, test) => !state.get(key) || test(state.get(key));
  const within = (key, value) =>
    wants(`min_${key}`, (least) => value != null && value >= Number(least)) &&
    wants(`max_${key}`, (most) => value != null && value <= Number(most));
  // A shape that was asked for outright shows in any axis order.
  const isFolded = (t) => isAxisOrder(t) && !state.get("orders") && !answer?.topologies.every((other) => other.shape === t.shape);
  const rows = (answer ? bestFirst(answer.topologies) : catalog.families.flatMap((family) => family.topologies)).filter(
    (t) =>
      wants("family", (id) => t.family.id === id) &&
      wants("tool", (tool) => t.accepted_by.includes(tool)) &&
      wants("evidence", (evidence) => t.evidence === evidence) &&
      wants("collision", (kind) => (kind === "none" ? !t.collisions.length : t.collisions.includes(kind))) &&
      within("chips", t.chips) &&
      (t.vms.length ? t.vms : [null]).some((vms) => within("vms", vms)) &&
      within("hbm", hbmInGib(t)) &&
      !isFolded(t),
  );
  return sorted(rows, state.get("sort") ?? "");
}

/** A leading minus sorts downward. Unknown values come last either way. */
function sorted(rows, sort) {
  const key = sort.replace(/^-/, "");
  if (!Object.hasOwn(SORTABLE, key)) return rows;
  const { value, isNumeric } = SORTABLE[key];
  const sign = sort.startsWith("-") ? -1 : 1;
  const compare = isNumeric ? (a, b) => a - b : collator.compare;
  const known = rows.filter((t) => value(t) != null).sort((a, b) => sign * compare(value(a), value(b)));
  return [...known, ...rows.filter((t) => value(t) == null)];
}
