"""Names in sentences and table cells, and the figures that stand beside them."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from topocat.check.model import Claim, Quantity, Request
from topocat.check.text import Text

_SHAPE = r"[0-9]+(?: ?[x×] ?[0-9]+){1,2}"
_NUMBER = r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+"
_NAME = re.compile(
    r"(?<![A-Za-z0-9_./:@=#$\\-])(?:(?P<slices>[0-9]{1,5}) ?[x×] ?)?"
    r"(?P<context>tpu[ -]?[`*]{0,3})?"
    r"(?P<name>(?P<family>v[0-9][a-z]*|tpu[0-9][a-z]*)-[0-9]+(?:x[0-9]+){0,2})"
    r"(?![A-Za-z0-9_@%{<$-]|[.,:][A-Za-z0-9]|/(?![0-9]|v[0-9]|tpu[0-9]))",
    re.IGNORECASE,
)
_TPU_FOLLOWS = re.compile(r"[`*]* (?:tpus?|pod slice)\b", re.IGNORECASE)
_ASIDE = re.compile(r"[`*]* ?\(([^()]{1,120})\)")
_FIGURE = re.compile(
    rf"\s*(?:(?P<shape>{_SHAPE})(?: topology)?|"
    rf"(?P<number>{_NUMBER}) (?:tpu )?(?P<noun>[a-z ]+?))\s*",
    re.IGNORECASE,
)
# Sentences that may quote a wrong name on purpose.
_DENIAL = re.compile(
    r"\b(?:not?|never|cannot|instead of|rather than|invalid|wrong|incorrect|mistake\w*|typo|"
    r"errors?|fail\w*|refus\w+|reject\w*|unknown|unsupported|nonexistent|bad|would be)\b|"
    r"n['’]t\b|[❌✗]",
    re.IGNORECASE,
)
_QUANTITIES: dict[str, Quantity] = {
    "chip": "chips",
    "core": "cores",
    "tensorcore": "cores",
    "tensor core": "cores",
    "jax device": "devices",
    "host": "vms",
    "vm": "vms",
    "chips per vm": "chips_per_vm",
    "chips per host": "chips_per_vm",
    "chips/host": "chips_per_vm",
    "chips/vm": "chips_per_vm",
}
_HEADER_FILLER = re.compile(
    r"\b(?:total|number of|num|no|of|tpus?|count|per slice|in slice)\b|[#.*`_()]"
)
_SHAPE_HEADERS = (
    "topology",
    "shape",
    "slice shape",
    "slice topology",
    "physical topology",
    "chip topology",
    "ici topology",
)
_NAME_HEADER = re.compile(r"tpu|accelerator|slice", re.IGNORECASE)


def is_denial(text: str) -> bool:
    return bool(_DENIAL.search(text))


def read_prose(text: Text, *, is_tpu_context: bool = False) -> Iterator[Request]:
    for sentence in text.split(r"(?<=[.!?])\s"):
        matches = list(_NAME.finditer(sentence.value))
        if not matches or is_denial(sentence.value):
            continue
        for match in matches:
            request = _mention(
                sentence,
                match,
                is_tpu_context or bool(_TPU_FOLLOWS.match(sentence.value, match.end())),
            )
            aside = _ASIDE.match(sentence.value, match.end())
            if request and aside:
                request = _with_aside(
                    request,
                    sentence.group(aside, 1),
                    len(matches) == 1 and _is_alone(sentence, match),
                )
            if request:
                yield request


def _mention(text: Text, match: re.Match[str], is_tpu_context: bool) -> Request | None:
    # Versions, models and tickets look just like names of v2, v3 and v4.
    if match["family"][1:].isdecimal() and not match["context"] and not is_tpu_context:
        return None
    return Request("prose", name=text.group(match, "name"), slices=int(match["slices"] or 1))


def _with_aside(request: Request, aside: Text, counts_slices: bool) -> Request:
    """Reads `(16 chips, 4 hosts, 2x2x4)`."""
    for part in aside.split(r", |; | / | and "):
        if not (figure := _FIGURE.fullmatch(part.value)):
            continue
        if figure["shape"]:
            request = replace(request, shape=part.group(figure, "shape"))
        elif quantity := _quantity(figure["noun"]):
            claim = Claim(
                quantity,
                figure["noun"],
                part.group(figure, "number"),
                "" if counts_slices else "multiple",
            )
            request = replace(request, claims=(*request.claims, claim))
    return request


def _is_alone(sentence: Text, match: re.Match[str]) -> bool:
    """Whether no words such as "two slices of" may multiply the figures beside a name."""
    before = sentence.value[max(0, match.start() - 30) : match.start()]
    return not re.search(r"(?i)\b(?:[0-9]+|two|three|four|eight|slices|pods)\b", before)


def _quantity(heading: str) -> Quantity | None:
    words = " ".join(_HEADER_FILLER.sub(" ", heading.lower()).split())
    return _QUANTITIES.get(words) or _QUANTITIES.get(words.removesuffix("s"))


def read_table(rows: Sequence[Sequence[Text]]) -> Iterator[Request]:
    """Reads one slice from each row or, where the first column holds the headings, each column."""

    def headings_in(cells: Sequence[Text]) -> int:
        return sum(bool(_quantity(cell.value)) or _is_shape_heading(cell) for cell in cells)

    columns = list(zip(*rows, strict=False))
    if columns and headings_in(columns[0]) > headings_in(rows[0]):
        rows = columns
    for cells in rows[1:]:
        yield from _record(list(zip(rows[0], cells, strict=False)))
    for heading in rows[0] if rows else ():
        yield from read_prose(heading)


def _is_shape_heading(heading: Text) -> bool:
    return " ".join(_HEADER_FILLER.sub(" ", heading.value.lower()).split()) in _SHAPE_HEADERS


def _record(cells: list[tuple[Text, Text]]) -> Iterator[Request]:
    if any(is_denial(cell.value) for _, cell in cells):
        return
    is_tpu_table = any(
        _quantity(h.value) == "chips" or (_is_shape_heading(h) and "topology" in h.value.lower())
        for h, _ in cells
    )
    subjects, claims, shapes = [], [], []
    # A column of slices or replicas may multiply the totals.
    may_multiply = any(
        re.search(r"(?i)slices|replicas|pods", heading.value) for heading, _ in cells
    )
    for heading, cell in cells:
        bare = cell.without(r"^[\s`*]+|[\s`*]+$")
        is_tpu_context = is_tpu_table or bool(_NAME_HEADER.search(heading.value))
        if (match := _NAME.fullmatch(bare.value)) and (
            mention := _mention(bare, match, is_tpu_context)
        ):
            subjects.append(mention)
        elif (quantity := _quantity(heading.value)) and re.fullmatch(_NUMBER, bare.value):
            claims.append(
                Claim(
                    quantity, heading.value.strip("*` "), bare, "multiple" if may_multiply else ""
                )
            )
        elif _is_shape_heading(heading) and re.fullmatch(_SHAPE, bare.value, re.IGNORECASE):
            shapes.append(bare)
        else:
            yield from read_prose(cell)
    if len(subjects) == 1:
        yield replace(
            subjects[0], shape=shapes[0] if len(shapes) == 1 else None, claims=tuple(claims)
        )
    else:
        yield from subjects
