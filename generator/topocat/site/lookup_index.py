"""What the browser needs to answer queries: Python's own patterns, messages and records."""

from collections.abc import Iterator

import msgspec

from topocat import limits
from topocat.core import answers, query
from topocat.core.catalog import Catalog
from topocat.core.fabric import FABRIC_MESSAGES
from topocat.core.gpu import GPU_MESSAGES, GpuFamily
from topocat.core.spellings import AnyFamily
from topocat.core.tpu import NOT_LISTED
from topocat.outputs.tables import FORMULA_LEADS

_COLUMNS = (
    "shape",
    "is_default",
    "evidence",
    "bisection_links",
    "diameter",
    "wraparound",
    "twistable",
)


def lookup_index(catalog: Catalog) -> bytes:
    spellings = {
        text: [s.family.id, s.kind, s.family.machines.index(s.machine) if s.machine else None]
        for text, s in sorted(catalog.resolver.spellings.items())
    }
    return msgspec.json.encode(
        {
            "rewrites": query.REWRITES,
            "patterns": query.PATTERNS,
            "units": query.UNITS,
            "unit_words": answers.UNIT_WORDS,
            "messages": answers.MESSAGES,
            "rule_messages": {
                "tpu": {**FABRIC_MESSAGES, "not-listed": NOT_LISTED},
                "gpu": GPU_MESSAGES,
            },
            "longest_query": limits.QUERY_CHARACTERS,
            "formula_leads": FORMULA_LEADS,
            "is_cluster": catalog.is_cluster,
            "tools": {tool.id: tool.title for tool in catalog.tools.values()},
            "columns": _COLUMNS,
            "spellings": spellings,
            "families": [_family(catalog, family) for family in catalog.families],
        }
    )


def _family(catalog: Catalog, family: AnyFamily) -> dict[str, object]:
    facts: dict[str, object]
    if isinstance(family, GpuFamily):
        gpu = family.spec.gpu
        facts = {
            "figures": family.figures,
            "host_sizes": family.host_sizes,
            "chip": {
                "jax_devices": 1,
                "hbm": gpu.memory_gb,
                "hbm_unit": "GB",
                "bf16_tflops": gpu.bf16_tflops,
            },
        }
    else:
        facts = {
            "figures": family.fabric.figures
            if family.fabric
            else {"dimensions": family.dimensions},
            "chip": family.spec.chip,
            "pci": family.spec.pci,
        }
    return {
        **facts,
        **{
            key: getattr(family, key)
            for key in ("id", "kind", "title", "url", "machines", "gke_labels")
        },
        **{
            key: getattr(family, key)
            for key in ("cores_per_chip", "devices_per_chip", "chips_per_vm")
        },
        "names": {name.chips: [name.url, name.collisions] for name in family.names},
        "rows": list(_rows(catalog, family)),
    }


def _rows(catalog: Catalog, family: AnyFamily) -> Iterator[list[object]]:
    """The columns, then a bit for each tool that accepts, the machines, and the page."""
    for t in family.topologies:
        accepted = sum(1 << bit for bit, tool in enumerate(catalog.tools) if tool in t.accepted_by)
        machines = [family.machines.index(machine) for machine in family.machines_for(t.axes)]
        columns = (getattr(t, column, None) for column in _COLUMNS)
        yield [*columns, accepted, machines, t.url.removeprefix(family.url)]
