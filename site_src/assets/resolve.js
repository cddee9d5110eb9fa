// Mirrors topocat/core/resolve.py and answers.py; tests/reference/queries.yaml tests both.
// An answer holds topology objects where Python's holds their ids.
import { fill } from "./catalog.js";
import { normalize, parseAmount, parseQuery, pattern } from "./query.js";
import { parseShape } from "./shapes.js";
import { nearShape, nearSize } from "./suggest.js";

const EMPTY = { valid: false, topologies: [], default: null, reason: null, message: null, suggestions: [], families: [], name: null, slices: 1 };

const plain = (family) => ({ family, kind: "family" });
const accept = (family, topologies, chosen) => ({ ...EMPTY, valid: true, topologies, default: chosen, families: [family] });

function splitLast(text, separator) {
  const at = text.lastIndexOf(separator);
  return [text.slice(0, Math.max(at, 0)), text.slice(at + 1)];
}

function merge(answers) {
  if (answers.length === 1) return answers[0];
  const all = (field) => answers.flatMap((answer) => answer[field]);
  return { ...EMPTY, valid: true, topologies: all("topologies"), families: [...new Set(all("families"))] };
}

function wholeFamily({ family, machine }) {
  const topologies =
    machine && family.kind === "gpu"
      ? [family.find([1, 1, machine.chips])]
      : family.topologies.filter((topology) => !machine || topology.machines.includes(machine));
  return { ...accept(family, topologies, topologies.length === 1 ? topologies[0] : null), isFamily: !machine };
}

export class Resolver {
  constructor(catalog) {
    this.catalog = catalog;
  }

  resolve(text) {
    const { longest_query: limit, is_cluster, byId } = this.catalog;
    if (text.length > limit) return { ...this.fail("too-long", { limit }), reason: "malformed" };
    const isLayout = is_cluster && text.includes("=") && !byId.has(splitLast(text, "-")[0]);
    return isLayout ? this.layout(text) : this.lenient(text);
  }

  layout(text) {
    const [type, shape] = splitLast(text.replace(/^--layout=/, ""), "=");
    const [family, meant] = [this.catalog.byId.get(type), this.lenient(text.replace(/(?<=[=xX])0+(?=[1-9])/g, ""))];
    const suggestions = meant.valid ? meant.topologies.slice(0, 3) : meant.suggestions;
    if (!family) return { ...this.fail("unknown-type"), suggestions };
    if (parseShape(shape)) return this.judgeShape(plain(family), parseShape(shape), {});
    return this.refuse(family, "malformed", suggestions);
  }

  lenient(text) {
    const { catalog } = this;
    const [id, amount] = splitLast(text, "-");
    const normalized = normalize(catalog, text);
    const exact = parseAmount(catalog, amount);
    if (catalog.byId.has(id) && (exact.shape || (exact.number && !catalog.spellings.has(normalized)))) {
      return this.within(plain(catalog.byId.get(id)), exact);
    }
    const pci = normalized.match(pattern(catalog, "pci"));
    if (pci) return this.byPciId(`0x${pci[1]}:0x${pci[2].padStart(4, "0")}`);
    const query = parseQuery(catalog, normalized);
    if (!query.spelling) return this.acrossFamilies(query);
    const spelling = catalog.spellings.get(query.spelling);
    if (spelling.kind === "family" && pattern(catalog, "label").test(text.toLowerCase())) {
      const labels = spelling.family.gke_labels.join(" and ") || "none";
      return this.refuse(spelling.family, "unknown-label", [], { labels });
    }
    return this.within(spelling, query);
  }

  byPciId(id) {
    const found = this.catalog.families.filter(({ pci }) => pci && `${pci.vendor}:${pci.device}`.toLowerCase() === id);
    return found.length ? merge(found.map((family) => wholeFamily({ family }))) : this.fail("unknown-pci-id");
  }

  acrossFamilies(query) {
    if (!query.shape && !query.number) return this.fail("unknown-family");
    const answers = this.catalog.families.map((f) => this.within(plain(f), { ...query, unit: query.unit ?? "chips" }));
    const listed = answers.filter((answer) => answer.valid && !answer.topologies[0].unlisted);
    if (listed.length) return merge(listed);
    const near = answers.filter((a) => a.families[0].kind === "tpu" && a.suggestions.length && a.reason !== "dimensions");
    return { ...this.fail("no-match"), suggestions: near.map((answer) => answer.suggestions[0]) };
  }

  within(spelling, query) {
    const { family } = spelling;
    if (spelling.kind === "fraction") return this.refuse(family, "fractional-gpu", nearSize(family, 0));
    if (query.unread) {
      const example = `${family.id}-${family.chips_per_vm * family.cores_per_chip}`;
      return { ...this.refuse(family, "unreadable", [], { example }), reason: "malformed" };
    }
    let answer;
    if (query.shape) {
      const [chips, last] = splitLast(query.shape, "x");
      const perChip = [family.cores_per_chip, family.devices_per_chip].map(String);
      const hasCoreAxis = query.shape.split("x").length === 4 && family.kind === "tpu" && perChip.includes(last);
      const axes = parseShape(hasCoreAxis ? chips : query.shape);
      answer = axes ? this.judgeShape(spelling, axes, query) : this.refuse(family, "malformed");
    } else {
      answer = query.number ? this.judgeSize(spelling, query) : wholeFamily(spelling);
    }
    return { ...answer, slices: query.slices ?? 1 };
  }

  judgeShape({ family, machine }, axes, query) {
    const refusal = family.refusal(axes);
    if (refusal) return { ...EMPTY, ...refusal, suggestions: nearShape(family, axes), families: [family] };
    const topology = family.find(axes);
    if (machine && !topology.machines.includes(machine)) {
      return this.refuse(family, "machine-type", [topology], { machine: machine.type });
    }
    if (query.shape && query.number && query.number !== topology.chips * (query.unit ? 1 : family.cores_per_chip)) {
      return this.refuse(family, "wrong-size", [topology], { name: topology.name });
    }
    if (query.twisted && (family.kind === "gpu" || topology.twistable === false)) {
      return this.refuse(family, "not-twistable", [topology]);
    }
    return accept(family, [topology], topology);
  }

  judgeSize(spelling, query) {
    const { family, machine } = spelling;
    const { number } = query;
    let unit = query.unit ?? (spelling.kind === "family" ? "cores" : "chips");
    if (unit === "each") unit = machine ? "vms" : "chips";
    if (unit === "vms" && !machine && family.kind === "tpu") {
      const each = family.machines.map((one) => this.within({ family, kind: "machine", machine: one }, query));
      if (each.some((answer) => answer.valid)) return merge(each.filter((answer) => answer.valid));
    }
    const chips = {
      chips: number,
      cores: number / family.cores_per_chip,
      devices: number / family.devices_per_chip,
      vms: number * (machine?.chips ?? family.chips_per_vm),
    }[unit];
    const chosen = family.defaultOf(chips);
    if (!chosen) {
      const near = [...nearSize(family, chips), unit === "cores" && family.defaultOf(number)].filter(Boolean);
      const word = this.catalog.unit_words[unit === "cores" && family.cores_per_chip === 1 ? "chips" : unit];
      return this.refuse(family, "no-such-size", near, { count: number, unit: family.kind === "gpu" && unit !== "vms" ? "GPUs" : word });
    }
    if (machine && family.kind === "gpu" && machine.chips !== chosen.axes[2]) {
      return this.judgeShape(spelling, chips % machine.chips ? chosen.axes : [chips / machine.chips, 1, machine.chips], query);
    }
    if (machine && !chosen.machines.includes(machine)) {
      return this.refuse(family, "machine-type", [chosen], { machine: machine.type });
    }
    if (query.oneVm && !chosen.vms.includes(1)) return this.refuse(family, "one-vm", [chosen]);
    return { ...accept(family, family.ofSize(chips), chosen), name: chosen.name };
  }

  refuse(family, reason, near = [], figures = {}) {
    const suggestions = [...new Map(near.map((topology) => [topology.id, topology])).values()];
    return { ...this.fail(reason, { family: family.id, ...figures }), suggestions, families: [family] };
  }

  fail(reason, figures = {}) {
    const families = [...this.catalog.byId.keys()].join(", ");
    return { ...EMPTY, reason, message: fill(this.catalog.messages[reason], { families, ...figures }) };
  }
}
