"""Splits what a person types into a family's spelling and a shape or size.

The site's lookup box receives these same patterns, so they keep to the syntax that Python and
JavaScript share.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

REWRITES = [
    (r"[‐‑‒–—−]", "-"),
    (r"(?<=[0-9])\s*[x×✕*]\s*(?=[0-9])|[×✕]", "x"),
    (r"(?:^|(?<=[\s,]))[a-z_./-]*(?:type|topology|accelerators?|layout|gpu)\s*[=:]", " "),
    (r"(?:^|(?<=\s))--[a-z_-]*(?:type|topology|layout|gpu)\s", " "),
    (r"(?<=[0-9]),(?=[0-9]{3}(?![0-9,]))", ""),
    (r"(?<=[0-9])\s*\([^()]*(?:chip|core|host|vm)[^()]*\)\s*$", ""),
    (r"[\s_\"'`*()]+", "-"),
    (r"^-+|(?<=-)-+|[-.]+$", ""),
]
PATTERNS = {
    "pci": r"^(?:0x)?([0-9a-f]{4}):(?:0x)?([0-9a-f]{1,4})$",
    "slices": r"^([1-9][0-9]{0,5})-?x-?(?=[a-z])",
    "label": r"tpu-[a-z0-9-]*-(?:podslice|slice|device)(?![a-z])",
    "before_spelling": r"(?<![a-z0-9])(?:tpu)?",
    "after_spelling": r"(?![a-z])(?!(?<=[0-9])[0-9])",
    "filler": r"(?<![a-z0-9])(?:tpus?|cloud|nvidia|of|slice|pod|head)(?![a-z0-9])",
    "edges": r"^[-:=,/]+|[-:=,/]+$",
    "shape": r"^(?:([1-9][0-9]{0,9})[-:]+(?=[0-9]+x))?([0-9]+(?:[x,][0-9]+)+)(-twisted)?$",
    "size": r"^([1-9][0-9]{0,9})(?:-*(chip|gpu|tensorcore|core|device|vm|host|node)s?|-(1))?$",
}
UNITS = {
    "chip": "chips",
    "gpu": "chips",
    "tensorcore": "cores",
    "core": "cores",
    "device": "devices",
    "vm": "vms",
    "host": "vms",
    "node": "vms",
}


class Query(NamedTuple):
    spelling: str | None = None
    shape: str | None = None
    number: int | None = None
    unit: str | None = None
    slices: int = 1
    twisted: bool = False
    one_vm: bool = False
    unread: str = ""


@lru_cache(maxsize=1024)
def normalize(text: str) -> str:
    text = text.lower()
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def parse_query(text: str, spellings: Iterable[str]) -> Query:
    """Reads normalized text. `spellings` are normalized too."""
    slices = re.match(PATTERNS["slices"], text)
    rest = text[slices.end() :] if slices else text
    # Keras Kinetic writes `tpu:v4-4`, and counts chips.
    unit = "chips" if rest.startswith("tpu:") else None
    spelling = None
    for candidate in sorted((s for s in spellings if s in rest), key=lambda s: (-len(s), s)):
        pattern = PATTERNS["before_spelling"] + re.escape(candidate) + PATTERNS["after_spelling"]
        if found := re.search(pattern, rest):
            spelling, rest = candidate, f"{rest[: found.start()]}-{rest[found.end() :]}"
            break
    query = parse_amount(rest, Query(spelling, unit=unit))
    if not slices:
        return query
    if query.shape or query.number:
        return query._replace(slices=int(slices[1]))
    return query._replace(number=int(slices[1]), unit="each")


def parse_amount(text: str, query: Query) -> Query:
    """Adds to a query the shape or size in what follows its family."""
    text = re.sub(PATTERNS["edges"], "", re.sub(PATTERNS["filler"], "", text))
    if shape := re.match(PATTERNS["shape"], text):
        number = int(shape[1]) if shape[1] else None
        return query._replace(
            number=number, shape=shape[2].replace(",", "x"), twisted=bool(shape[3])
        )
    if size := re.match(PATTERNS["size"], text):
        unit = UNITS[size[2]] if size[2] else query.unit
        return query._replace(number=int(size[1]), unit=unit, one_vm=bool(size[3]))
    return query._replace(unread=text)
