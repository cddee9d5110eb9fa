"""The catalog as CSV, and as Slurm's tpu.yaml."""

import csv
import io
from collections.abc import Iterable, Sequence

import yaml

from topocat.core.catalog import Catalog
from topocat.core.records import AnyTopology

FORMULA_LEADS = ("=", "+", "-", "@", "\t", "\r")
_COLUMNS = (
    *("id", "family", "shape", "name", "is_default", "chips", "tensorcores", "devices"),
    *("vms", "chips_per_vm", "machine_type", "cubes", "hbm", "hbm_unit", "bf16_tflops"),
    *("wraparound", "twistable", "bisection_links", "diameter", "evidence", "accepted_by", "url"),
)


def topologies_csv(topologies: Iterable[AnyTopology]) -> bytes:
    """One row per topology. Where it has several layouts, their cells hold one value for each."""
    return _csv(_COLUMNS, ([_field(t, column) for column in _COLUMNS] for t in topologies))


def names_csv(catalog: Catalog) -> bytes:
    """One row per name, with its default and all its shapes: a snapshot for `topocat diff`."""
    names = (*catalog.names, *catalog.gpu_names)
    return _csv(("name", "shape", "shapes"), ((n.name, n.default, n.shapes) for n in names))


def slurm_yaml(catalog: Catalog) -> bytes:
    lines = ["tpu_types:\n"]
    for family in catalog.tpu_families:
        if not (fabric := family.spec.fabric):
            continue
        entry = {
            "type": family.id,
            "shape_per_node": fabric.node,
            "shape_per_segment": fabric.segment,
            "nodes_per_pod": fabric.nodes_per_pod,
        }
        if pci := family.spec.pci:
            entry |= {"vendor_id": pci.vendor, "pci_device_id": pci.device}
        if fabric.derived:
            lines.append("# Derived from Google's figures; Slurm's manual lacks this entry.\n")
        lines.append(yaml.safe_dump([entry], sort_keys=False))
    return "".join(lines).encode()


def _field(topology: AnyTopology, column: str) -> object:
    if column in ("vms", "chips_per_vm", "machine_type"):
        return tuple(getattr(layout, column) for layout in topology.layouts)
    return getattr(topology, column, None)


def _cell(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(_cell, value))
    if isinstance(value, bool):
        return str(value).lower()
    text = "" if value is None else str(value)
    # A spreadsheet would run such a cell as a formula.
    return f"'{text}" if text.startswith(FORMULA_LEADS) else text


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(map(_cell, row) for row in rows)
    return buffer.getvalue().encode()
