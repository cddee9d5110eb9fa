"""A tool's own name table, held against the catalog."""

from collections.abc import Iterator
from math import prod

from msgspec import Struct

from topocat.check.model import Finding, Severity
from topocat.core.answers import MESSAGES, Resolution
from topocat.core.catalog import Catalog
from topocat.core.shapes import format_shape, parse_shape
from topocat.core.suggest import near_shape
from topocat.inputs.name_tables import Entry, NameTable
from topocat.outputs.wording import counted, share


class Audit(Struct, frozen=True):
    """`missing` has the names that the table lacks, in the families that it has."""

    findings: list[Finding]
    missing: list[str]
    skipped: int


def audit(catalog: Catalog, table: NameTable, path: str, *, counts_chips: bool) -> Audit:
    findings, skipped = [], 0
    families, names = set(), set()
    for entry in table.entries.values():
        answer = catalog.resolve(f"tpu:{entry.name}" if counts_chips else entry.name)
        if len(answer.families) != 1 or catalog.family(answer.families[0]).kind != "tpu":
            skipped += 1  # Perhaps a family newer than this catalog, or a CPU or GPU type.
            continue
        families.add(answer.families[0])
        names.add(answer.name)
        findings += [
            Finding(path, entry.line or 1, 1, rule, severity, f"{entry.name}: {message}")
            for rule, severity, message in _faults(catalog, entry, answer)
        ]
    missing = [
        n.name
        for f in catalog.tpu_families
        if f.id in families
        for n in f.names
        if n.name not in names
    ]
    return Audit(findings, missing, skipped)


def _faults(
    catalog: Catalog, entry: Entry, answer: Resolution
) -> Iterator[tuple[str, Severity, str]]:
    if answer.default is None:
        near = map(catalog.topology, answer.suggestions)
        nearest = " or ".join(f"{t.name} ({counted(t.chips, 'chip')})" for t in near)
        reason = answer.message or "a name has a family and a size"
        yield "invented-name", "error", reason + (f"; the nearest is {nearest}" if nearest else "")
        return
    family, default = catalog.family(answer.families[0]), catalog.topology(answer.default)
    shape = parse_shape(entry.shape)
    if shape is None:
        yield "impossible-shape", "error", f"{entry.shape} is malformed: {MESSAGES['malformed']}"
    elif prod(shape) != default.chips:
        sizes = (
            f"{entry.shape} is {counted(prod(shape), 'chip')}, and this name is {default.chips:,}"
        )
        yield "wrong-size", "error", f"{sizes}; write {default.shape}"
    elif refusal := family.refusal(shape):
        nearest = format_shape(near_shape(family, shape)[0])
        yield (
            "impossible-shape",
            "error",
            f"{entry.shape} does not exist: {refusal.message}; write {nearest}",
        )
    elif answer.name is None and shape != default.axes:
        yield "wrong-size", "error", f"the name spells out {default.shape}, not {entry.shape}"
    else:
        links, best = (
            getattr(t, "bisection_links", None) for t in (family.topology(shape), default)
        )
        if links and best and links < best:
            message = (
                f"{entry.shape} has {share(links, best)} of the bisection of {default.shape} "
                f"({links} links against {best})"
            )
            yield "narrow-pick", "warning", message
