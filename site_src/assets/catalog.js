// The families and topologies in lookup.json, with the rules that explain a refusal.
import { siteUrl } from "./dom.js";
import { MAX_CHIPS, axesOf, chipsIn, isAscending, isTiledBy } from "./shapes.js";

export const fill = (template, figures) => template.replace(/\{(\w+)\}/g, (_, key) => figures[key]);

class Family {
  #index;
  #rows;
  #expanded;

  constructor({ rows, ...facts }, index) {
    Object.assign(this, facts);
    this.messages = index.rule_messages[this.kind];
    this.#index = index;
    this.#rows = rows;
  }

  /** On first use, as most queries are about one family. */
  #expand() {
    const { columns } = this.#index;
    const tools = Object.keys(this.#index.tools);
    const topologies = this.#rows.map((row) => {
      const [accepted, machines, page] = row.slice(columns.length);
      const topology = this.describe(axesOf(row[0]), machines.map((n) => this.machines[n]));
      columns.forEach((column, n) => (topology[column] = row[n]));
      topology.accepted_by = tools.filter((_, bit) => accepted & (1 << bit));
      topology.url = this.url + page;
      return topology;
    });
    const byShape = new Map(topologies.map((topology) => [topology.shape, topology]));
    return (this.#expanded = { topologies, byShape, bySize: Map.groupBy(topologies, (t) => t.chips) });
  }

  get topologies() {
    return (this.#expanded ?? this.#expand()).topologies;
  }

  get byShape() {
    return (this.#expanded ?? this.#expand()).byShape;
  }

  get bySize() {
    return (this.#expanded ?? this.#expand()).bySize;
  }

  describe(axes, machines) {
    const chips = chipsIn(axes);
    const total = (perChip) => (perChip ? Math.round(perChip * chips * 10) / 10 : null);
    const [nameUrl, collisions] = this.names[chips] ?? [this.url, []];
    return {
      id: `${this.id}-${axes.join("x")}`,
      name: `${this.id}-${chips * this.cores_per_chip}`,
      family: this,
      axes,
      chips,
      tensorcores: total(this.chip.tensorcores),
      devices: total(this.chip.jax_devices),
      hbm: total(this.chip.hbm),
      hbm_unit: this.chip.hbm_unit,
      bf16_tflops: total(this.chip.bf16_tflops),
      machines,
      vms: [...new Set(machines.map((machine) => chips / machine.chips))].sort((a, b) => a - b),
      nameUrl,
      collisions,
    };
  }

  find(axes) {
    return this.byShape.get(axes.join("x"));
  }

  ofSize(chips) {
    return this.bySize.get(chips) ?? [];
  }

  defaultOf(chips) {
    const topologies = this.ofSize(chips);
    return topologies.find((topology) => topology.is_default) ?? topologies[0];
  }

  sizesAround() {
    return [...this.bySize.keys()];
  }

  refusal(axes) {
    const reason = this.find(axes) ? null : this.reason(axes);
    const asked = { axes: axes.length, chips: chipsIn(axes), hosts: axes[1], devices: axes[2] };
    return reason && { reason, message: fill(this.messages[reason], { ...this.figures, ...asked }) };
  }
}

class TpuFamily extends Family {
  /** The first step of the fabric rule that a shape outside the catalog fails. */
  reason(axes) {
    const { dimensions, node, segment, segment_chips } = this.figures;
    if (axes.length !== dimensions) return "dimensions";
    if (!node) return "not-listed";
    if (!isTiledBy(axes, axesOf(node))) return "node-tiling";
    if (!isAscending(axes)) return "axis-order";
    if (chipsIn(axes) <= segment_chips) {
      return isTiledBy(axesOf(segment), axes) ? "aspect-ratio" : "segment-divisor";
    }
    return isTiledBy(axes, axesOf(segment)) ? "pod-size" : "segment-multiple";
  }
}

/** GPU shapes past the listing limit are valid too, and are worked out here. */
class GpuFamily extends Family {
  reason(axes) {
    if (axes.length !== 3) return "dimensions";
    if (!this.host_sizes.includes(axes[2])) return "devices-per-host";
    return axes[1] > this.figures.domain_hosts ? "nvlink-domain" : null;
  }

  find(axes) {
    if (super.find(axes) || this.reason(axes)) return super.find(axes);
    const machines = this.machines.filter((machine) => machine.chips === axes[2]);
    const accepted_by = super.find([1, 1, axes[2]]).accepted_by;
    return { ...this.describe(axes, machines), shape: axes.join("x"), accepted_by, url: this.url, unlisted: true };
  }

  ofSize(chips) {
    if (this.bySize.has(chips) || chips < 1 || chips > MAX_CHIPS) return super.ofSize(chips);
    const hostCounts = Array.from({ length: this.figures.domain_hosts }, (_, n) => n + 1).reverse();
    const onEachMachine = this.host_sizes.map((devices) =>
      hostCounts
        .filter((hosts) => chips % (hosts * devices) === 0)
        .map((hosts) => this.find([chips / hosts / devices, hosts, devices])),
    );
    return onEachMachine.findLast((topologies) => topologies.length) ?? [];
  }

  sizesAround(chips) {
    const nearest = Math.floor(Math.min(chips, MAX_CHIPS) / this.chips_per_vm);
    const multiples = [-1, 0, 1].map((step) => (nearest + step) * this.chips_per_vm);
    return [...this.host_sizes, ...multiples].filter((size) => size > 0 && size <= MAX_CHIPS).sort((a, b) => a - b);
  }
}

let loading;

export function loadCatalog() {
  loading ??= fetch(siteUrl("assets/lookup.json"))
    .then((response) => response.json())
    .then((index) => {
      const families = index.families.map((f) => new (f.kind === "gpu" ? GpuFamily : TpuFamily)(f, index));
      const byId = new Map(families.map((family) => [family.id, family]));
      const spellings = new Map(
        Object.entries(index.spellings).map(([text, [id, kind, machine]]) => [
          text,
          { family: byId.get(id), kind, machine: byId.get(id).machines[machine] },
        ]),
      );
      return { ...index, families, byId, spellings };
    })
    .catch((error) => {
      loading = undefined;
      throw error;
    });
  return loading;
}
