"""`topocat resolve`"""

import sys
from argparse import Namespace

from topocat.cli.console import aligned, say, tell
from topocat.core.catalog import Catalog
from topocat.core.records import AnyTopology, Name, Topology
from topocat.core.resolve import Resolution
from topocat.outputs import wording
from topocat.outputs.collisions import explain_collisions

_MOST_ROWS = 40


def run(arguments: Namespace, catalog: Catalog) -> int:
    # Bytes that are not UTF-8 arrive as surrogates, which JSON cannot hold.
    answer = catalog.resolve(" ".join(arguments.query).encode(errors="replace").decode())
    if arguments.format == "json":
        print(wording.pretty_json(answer), end="")
    elif not answer.valid:
        _print_refusal(catalog, answer)
    elif answer.default:
        _print_topology(catalog, answer, catalog.topology(answer.default))
    else:
        _print_matches(catalog, answer)
    if answer.name:
        sys.stdout.flush()
        _warn_of_collisions(catalog, catalog.name(answer.topologies[0]))
    return 0 if answer.valid else 1


def _print_refusal(catalog: Catalog, answer: Resolution) -> None:
    say(f"{answer.query} is not valid: {answer.message} [{answer.reason}]")
    if answer.suggestions:
        say("Nearest valid:", *_summaries(catalog, answer.suggestions))


def _print_matches(catalog: Catalog, answer: Resolution) -> None:
    matches = f"{len(answer.topologies):,}" if answer.topologies else "too many"
    say(f"{answer.query} matches {' and '.join(answer.families)}: {matches} topologies")
    say(*_summaries(catalog, answer.topologies[:_MOST_ROWS]))
    if len(answer.topologies) > _MOST_ROWS:
        say("  ... add a shape or a size, or see them all with --format json")


def _summaries(catalog: Catalog, ids: tuple[str, ...]) -> list[str]:
    return aligned((t.name, t.id, wording.counts(t)) for t in map(catalog.topology, ids))


def _print_topology(catalog: Catalog, answer: Resolution, topology: AnyTopology) -> None:
    say(f"{answer.name or topology.id}: {wording.counts(topology)}")
    if answer.slices > 1:
        say(f"{answer.slices:,} such slices: {answer.slices * topology.chips:,} chips in all")
    if len(answer.topologies) > 1:
        say("", *_shape_table(catalog, answer))
    say("", *aligned(_details(catalog, topology)))
    if answer.twisted and getattr(topology, "twistable", None) is None:
        tell("warning: no source says whether this family can be twisted")


def _shape_table(catalog: Catalog, answer: Resolution) -> list[str]:
    name = catalog.name(answer.topologies[0])
    rows = []
    for t in map(catalog.topology, answer.topologies[:_MOST_ROWS]):
        tools = [
            catalog.tools[tool].title for tool, shape in name.resolves.items() if shape == t.shape
        ]
        picked = ", ".join(["default", *tools] if t.is_default else tools)
        if isinstance(t, Topology):
            header = ["Shape", "Bisection", "Diameter", "Evidence", "Picked by"]
            figures = [wording.figure(t.bisection_links), wording.figure(t.diameter), t.evidence]
        else:
            header = ["Shape", "Partitions", "GPUs in each", "Picked by"]
            figures = [str(t.partitions), str(t.devices // t.partitions)]
        rows.append([t.shape, *figures, picked])
    more = len(answer.topologies) - len(rows)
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


def _warn_of_collisions(catalog: Catalog, name: Name) -> None:
    for kind, explanation in explain_collisions(catalog, name).items():
        tell(f"warning: {name.name} has a collision ({kind}): {explanation}")
    if {"shape", "order", "tool"} & set(name.collisions):
        pinned = f"{name.family}{'=' if catalog.is_cluster else '-'}{name.default}"
        tell(f"To pin a shape, ask for it: {pinned}. `topocat snippet` writes the request.")
