"""`topocat resolve`"""

import sys
from argparse import Namespace

from msgspec.structs import replace

from topocat import limits
from topocat.cli.console import aligned, say, tell
from topocat.core.answers import Resolution
from topocat.core.catalog import Catalog
from topocat.core.records import AnyTopology, Topology
from topocat.outputs import wording
from topocat.outputs.collisions import best_shapes, explain_collisions, pickers
from topocat.outputs.printing import pretty_json

_MOST_ROWS = 40


def run(arguments: Namespace, catalog: Catalog) -> int:
    # Bytes that are not UTF-8 arrive as surrogates, which JSON cannot hold.
    query = " ".join(arguments.query).encode(errors="replace").decode()
    answer = catalog.resolve(query.lstrip())
    if arguments.format == "json":
        print(pretty_json(answer), end="")
    elif not answer.valid:
        _print_refusal(catalog, answer)
    elif answer.default:
        _print_topology(catalog, answer, catalog.topology(answer.default))
    else:
        _print_matches(catalog, answer)
    if answer.name:
        sys.stdout.flush()
        _warn_of_collisions(catalog, answer)
    return 0 if answer.valid else 1


def _print_refusal(catalog: Catalog, answer: Resolution) -> None:
    say(f"{answer.query} is not valid: {answer.message} [{answer.reason}]")
    if answer.suggestions:
        say("Nearest valid:", *_summaries(catalog, answer.suggestions))


def _print_matches(catalog: Catalog, answer: Resolution) -> None:
    matches = f"{len(answer.topologies):,}"
    if not answer.topologies:
        matches = f"over {limits.CATALOG_TOPOLOGIES:,}"
    say(f"{answer.query} matches {' and '.join(answer.families)}: {matches} topologies")
    say(*_summaries(catalog, answer.topologies[:_MOST_ROWS]))
    if len(answer.topologies) > _MOST_ROWS:
        say("  ... add a shape or a size, or see them all with --format json")


def _counts(catalog: Catalog, topology: AnyTopology) -> str:
    return wording.counts(topology, "node" if catalog.is_cluster else "VM")


def _summaries(catalog: Catalog, ids: tuple[str, ...]) -> list[str]:
    return aligned((t.name, t.id, _counts(catalog, t)) for t in map(catalog.topology, ids))


def _print_topology(catalog: Catalog, answer: Resolution, topology: AnyTopology) -> None:
    if pinned := [each for each in topology.layouts if each.machine_type == answer.machine_type]:
        topology = replace(topology, layouts=tuple(pinned))
    say(f"{answer.name or topology.id}: {_counts(catalog, topology)}")
    if answer.name and answer.query.lower().startswith("tpu:"):
        say(f"Read as Keras Kinetic reads it: {answer.query} counts chips")
    if answer.slices > 1:
        say(f"{answer.slices:,} such slices: {answer.slices * topology.chips:,} chips in all")
    if len(answer.topologies) > 1:
        say("", *_shape_table(catalog, answer))
    say("", *aligned(_details(catalog, topology)))
    if answer.twisted and getattr(topology, "twistable", None) is None:
        tell("warning: no source says whether this family can be twisted")


def _shape_table(catalog: Catalog, answer: Resolution) -> list[str]:
    name = catalog.name(answer.topologies[0])
    rows, shapes = [], best_shapes(catalog.family(name.family), name.chips)
    for t in shapes[:_MOST_ROWS]:
        tools = pickers(catalog, name, t.shape)
        picked = ", ".join(["default", *tools] if t.is_default else tools)
        if isinstance(t, Topology):
            header = ["Shape", "Bisection", "Diameter", "Evidence", "Picked by"]
            figures = [wording.figure(t.bisection_links), wording.figure(t.diameter), t.evidence]
        else:
            header = ["Shape", "Partitions", "GPUs in each", "Picked by"]
            figures = [str(t.partitions), str(t.devices // t.partitions)]
        rows.append([t.shape, *figures, picked])
    more = len(shapes) - len(rows)
    return aligned([header, *rows]) + ([f"  ... and {more:,} more"] if more else [])


def _details(catalog: Catalog, t: AnyTopology) -> list[tuple[str, str]]:
    rows = [("Topology", f"{t.id}, {'the default' if t.is_default else 'a'} shape of {t.name}")]
    unit = "chip" if isinstance(t, Topology) else "GPU"
    rows += [("Layout", wording.layout_text(layout, unit)) for layout in t.layouts]
    if t.hbm:
        rows.append(("HBM", f"{t.hbm:,} {t.hbm_unit}"))
    if t.bf16_tflops:
        rows.append(("Peak bf16", f"{wording.figure(t.bf16_tflops)} TFLOPS"))
    if isinstance(t, Topology):
        rows.append(("Wraparound", wording.wrap_text(t)))
        if t.bisection_links:
            rows.append(
                ("Network", f"bisection {t.bisection_links:,} links, diameter {t.diameter} hops")
            )
        if t.twist_gain_percent:
            rows.append(("Twisted", f"about {t.twist_gain_percent}% more bisection, by Google"))
        rows.append(("Evidence", t.evidence))
    if t.accepted_by:
        rows.append(("Accepted by", ", ".join(catalog.tools[tool].title for tool in t.accepted_by)))
    return rows + [
        ("Refused by", f"{catalog.tools[tool].title}: {refusal.message}")
        for tool, refusal in t.refused_by.items()
    ]


def _warn_of_collisions(catalog: Catalog, answer: Resolution) -> None:
    name = catalog.name(answer.topologies[0])
    settled = {"layout": answer.machine_type, "tool": answer.query.lower().startswith("tpu:")}
    open_kinds = {
        k: why for k, why in explain_collisions(catalog, name).items() if not settled.get(k)
    }
    for kind, explanation in open_kinds.items():
        tell(f"warning: {name.name} has a collision ({kind}): {explanation}")
    if {"shape", "order", "tool"} & open_kinds.keys():
        pinned = f"{name.family}{'=' if catalog.is_cluster else '-'}{name.default}"
        tell(f"To pin a shape, ask for it: {pinned}. `topocat snippet` writes the request.")
