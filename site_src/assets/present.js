// How the lookup box and the explorer word and order an answer.
import { element, siteUrl } from "./dom.js";
import { sortedBy } from "./shapes.js";

const EVIDENCE = ["documented", "derived", "unconfirmed"];

// Starting Intl.NumberFormat would delay the first result by tens of milliseconds.
export const figure = (value) => (value == null ? "–" : String(value).replace(/\B(?=(\d{3})+(?!\d))/g, ","));
export const counted = (number, noun) => `${figure(number)} ${noun}${number === 1 ? "" : "s"}`;
export const badge = (word) => word && element("span", { class: `tc-badge tc-${word}` }, word);
export const isAxisOrder = (topology) => topology.url.includes("#") && !topology.is_default;
export const vmCounts = (topology) => topology.vms.map(figure).join(" or ");

export function counts(t) {
  const vms = `${vmCounts(t)} VM${String(t.vms) === "1" ? "" : "s"}`;
  if (t.family.kind === "gpu") return `${counted(t.chips, "GPU")}, ${vms}, ${counted(t.axes[0], "partition")}`;
  const cores = t.tensorcores ? `${counted(t.tensorcores, "TensorCore")}, ${counted(t.devices, "JAX device")}, ` : "";
  return `${counted(t.chips, "chip")}, ${cores}${vms}`;
}

/** Smallest first; within a size, defaults, then the best evidence, then the widest. */
export function bestFirst(topologies) {
  const evidence = (t) => (t.evidence ? EVIDENCE.indexOf(t.evidence) : EVIDENCE.length);
  return sortedBy(topologies, (t) => [t.chips, !t.is_default, isAxisOrder(t), evidence(t), -(t.bisection_links ?? 0)]);
}

export function collisionWarning(answer) {
  const topology = answer.name && answer.default;
  if (!topology?.collisions.length) return null;
  const shapes = answer.topologies.filter((other) => !isAxisOrder(other)).length;
  const meanings = {
    shape: `may be ${shapes} different shapes`,
    order: "comes in several axis orders",
    layout: `may be ${vmCounts(topology)} VMs`,
    tool: "is another shape in some tools",
  };
  const text = `${answer.name} ${topology.collisions.map((kind) => meanings[kind]).join(", and ")}. `;
  return element("p", { class: "tc-alert" }, text, element("a", { href: siteUrl(topology.nameUrl) }, "See what differs"));
}

export const refusalText = (answer) => element("p", { class: "tc-alert" }, `Not valid: ${answer.message}.`);
