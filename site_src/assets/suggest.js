// Mirrors topocat/core/suggest.py.
import { chipsIn, sortedBy } from "./shapes.js";

const MOST = 3;

export function nearSize(family, chips) {
  const sizes = family.sizesAround(chips);
  const neighbours = [sizes.findLast((size) => size < chips), sizes.find((size) => size > chips)];
  return sortedBy(neighbours.filter(Boolean), (size) => [Math.abs(size - chips)]).map((size) => family.defaultOf(size));
}

export function nearShape(family, axes) {
  const sameSize = family.ofSize(chipsIn(axes));
  if (!sameSize.length) return nearSize(family, chipsIn(axes));
  if (family.kind === "gpu") return sameSize.slice(0, MOST);
  const longAxes = (shape) => String(sortedBy(shape.filter((axis) => axis > 1), (axis) => [axis]));
  const reordered = sameSize.find((topology) => longAxes(topology.axes) === longAxes(axes));
  const cubeLikeness = (t) => [Math.max(...t.axes), t.axes.reduce((sum, axis) => sum + axis), ...t.axes];
  return reordered ? [reordered] : sortedBy(sameSize, cubeLikeness).slice(0, MOST);
}
