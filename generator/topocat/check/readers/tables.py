"""Tables that set a name against its shape and counts."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from topocat.check.model import Claim, Request
from topocat.check.readers import prose
from topocat.check.readers.denial import calls_wrong
from topocat.check.text import Text

_DECORATION = " \t\xa0`*"
_SHAPE_HEADING = re.compile(r"(?:slice |physical |chip |ici )?(?:topology|shape)")
_TPU_HEADING = re.compile(r"(?i)tpu|accelerator|slice|topology|tensorcore")
_MULTIPLIER_HEADING = re.compile(r"(?i)\W*(?:count|qty|quantity|n|#)\W*")
_VERDICT_HEADING = re.compile(r"(?i)valid|exist|works|supported|accepted")
_FAMILY_CELL = re.compile(rf"(?i)(?:tpu )?({prose.FAMILY})")


def read_table(rows: Sequence[Sequence[Text]]) -> Iterator[Request]:
    """Reads one slice from each row or, where the first column holds the headings, each column."""
    columns = list(zip(*rows, strict=False))
    if not columns:
        return
    if _known_headings(columns[0]) > _known_headings(rows[0]):
        rows = columns
    table = _Table([cell.value for cell in rows[0]])
    for heading in rows[0]:
        yield from prose.read_prose(heading)
    for cells in rows[1:]:
        doubted = table.calls_row_wrong(cells)
        yield from (replace(r, doubt="all") if doubted else r for r in table.read_row(cells))


def _is_shape_heading(heading: str) -> bool:
    return bool(_SHAPE_HEADING.fullmatch(prose.key_words(heading)))


def _known_headings(cells: Sequence[Text]) -> int:
    return sum(bool(prose.quantity_of(c.value)) or _is_shape_heading(c.value) for c in cells)


class _Table:
    def __init__(self, headings: list[str]) -> None:
        self._headings = headings
        every = " | ".join(headings)
        has_host_words = bool(prose.HOST_WORDS.search(every))
        self._quantities = [
            prose.quantity_of(h, is_beside_host_words=has_host_words) for h in headings
        ]
        self._holds_shapes = list(map(_is_shape_heading, headings))
        self._is_of_tpus = bool(_TPU_HEADING.search(every))
        self._has_topologies = "topology" in every.lower()
        self._may_multiply = bool(
            prose.MULTIPLIERS.search(every) or any(map(_MULTIPLIER_HEADING.fullmatch, headings))
        )

    def calls_row_wrong(self, cells: Sequence[Text]) -> bool:
        return any(
            calls_wrong(f"{heading} {cell.value}")
            or (_VERDICT_HEADING.search(heading) and cell.value.lower().startswith("no"))
            for heading, cell in zip(self._headings, cells, strict=False)
        )

    def read_row(self, cells: Sequence[Text]) -> Iterator[Request]:
        names, families, claims, shapes = [], [], [], []
        columns = zip(cells, self._headings, self._quantities, self._holds_shapes, strict=False)
        for cell, heading, quantity, holds_shapes in columns:
            start = len(cell.value) - len(cell.value.lstrip(_DECORATION))
            bare = cell.cut(start, len(cell.value.rstrip(_DECORATION)))
            if name := prose.NAME.fullmatch(bare.value):
                is_tpu = self._is_of_tpus or bool(name["context"])
                if is_tpu or "chips" in self._quantities or not prose.is_bare_version(name):
                    names.append(prose.mention(bare, name, is_tpu=is_tpu))
            elif self._has_topologies and (family := _FAMILY_CELL.fullmatch(bare.value)):
                families.append(bare.group(family, 1))
            elif quantity and re.fullmatch(prose.NUMBER, bare.value):
                claims.append(
                    Claim(
                        quantity,
                        heading.strip("*` "),
                        bare,
                        "multiple" if self._may_multiply else "",
                    )
                )
            elif holds_shapes and re.fullmatch(prose.SHAPE, bare.value):
                if "topology" in heading.lower() or prose.is_usual_shape(bare.value):
                    shapes.append(bare)
            else:
                yield from prose.read_prose(cell)
        shape = shapes[0] if len(shapes) == 1 else None
        if len(names) == 1:
            yield replace(names[0], shape=shape, claims=tuple(claims))
        elif not names and shape and len(families) == 1 and "chips" in self._quantities:
            yield Request("prose", family=families[0], shape=shape, claims=tuple(claims))
        else:
            yield from names
