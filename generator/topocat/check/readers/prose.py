"""Names in sentences, and the figures that follow them."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from topocat.check.model import Claim, Quantity, Request
from topocat.check.readers.denial import denies
from topocat.check.text import Text

SHAPE = r"[0-9]{1,9}(?: ?[xX×] ?[0-9]{1,9}){1,2}"
NUMBER = r"[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+"
FAMILY = r"v[0-9][a-z]*|tpu[0-9][a-z]*"
NAME = re.compile(
    r"(?<![A-Za-z0-9_./:@=#$\\-])(?:(?P<slices>[0-9]{1,5}) ?[x×] ?)?"
    r"(?P<context>tpu[ -]?[`*]{0,3})?"
    rf"(?P<name>(?P<family>{FAMILY})-(?P<amount>[0-9]+(?:x[0-9]+){{0,2}}))"
    r"(?![A-Za-z0-9_@%{<$-]|[.,:][A-Za-z0-9]|/(?![0-9]|v[0-9]|tpu[0-9]))",
    re.IGNORECASE,
)
# Beside these, "cores" may be a CPU's; and totals may be of several slices.
HOST_WORDS = re.compile(r"(?i)\b(?:ram|v?cpus?)\b")
MULTIPLIERS = re.compile(r"(?i)\b(?:multi-?slice|slices|replicas|pods|pair|two|three|four|eight)\b")

_TPU_FOLLOWS = re.compile(r"(?i)[`*]* (?:tpus?|pod slice)\b")
_ASIDE = re.compile(
    r"[`*]*(?: ?\(([^()]{1,120})\)|"
    r"(?: slice)? (?:has|is) ([0-9,]+ (?:chips|TensorCores))(?=[.,;]|$))"
)
_FIGURE = re.compile(
    rf"(?i)\s*(?:(?P<shape>{SHAPE})(?: topology)?|(?P<number>{NUMBER}) (?P<noun>[a-z ]+?))\s*"
)
_FILLER = re.compile(r"\b(?:total|number of|num|no|of|tpus?|count|per slice|in slice)\b|[#.*`_()]")
_QUANTITIES: dict[str, Quantity] = {
    "chip": "chips",
    **dict.fromkeys(("core", "tensorcore", "tensor core"), "cores"),
    "jax device": "devices",
    **dict.fromkeys(("host", "vm"), "vms"),
    **dict.fromkeys(("chips per vm", "chips per host", "chips/host", "chips/vm"), "chips_per_vm"),
}
_LONGEST_USUAL_AXIS = 32


def read_prose(text: Text) -> Iterator[Request]:
    for sentence in text.split(r"(?<=[.!?])\s"):
        has_several = len(list(islice(NAME.finditer(sentence.value), 2))) > 1
        for match in NAME.finditer(sentence.value):
            is_tpu = bool(match["context"] or _TPU_FOLLOWS.match(sentence.value, match.end()))
            # Versions, models and tickets look just like names of v2, v3 and v4.
            if not is_tpu and is_bare_version(match):
                continue
            request = mention(sentence, match, is_tpu=is_tpu)
            if aside := _ASIDE.match(sentence.value, match.end()):
                around = sentence.value[max(0, match.start() - 30) : match.start()]
                may_multiply = (
                    has_several
                    or re.search(r"\b[0-9]+\b", around)
                    or MULTIPLIERS.search(around + aside[0])
                )
                request = _with_aside(
                    request, sentence.group(aside, aside.lastindex or 0), bool(may_multiply)
                )
            yield (
                replace(request, doubt="all") if denies(sentence.value, *match.span()) else request
            )


def is_bare_version(name: re.Match[str]) -> bool:
    return name["family"][1:].isdecimal()


def mention(text: Text, name: re.Match[str], *, is_tpu: bool) -> Request:
    # A small number may be a worker's index, or end a range of generations.
    is_small = name["amount"] in tuple("0123567" if is_bare_version(name) else "0123")
    is_doubtful = (is_small or not is_tpu) if is_bare_version(name) else (is_small and not is_tpu)
    slices = int(name["slices"] or 1)
    return Request(
        "prose", text.group(name, "name"), slices=slices, doubt="name" if is_doubtful else ""
    )


def key_words(heading: str) -> str:
    return " ".join(_FILLER.sub(" ", heading.lower()).split())


def quantity_of(heading: str, *, is_beside_host_words: bool = False) -> Quantity | None:
    words = key_words(heading)
    if is_beside_host_words and heading.strip("*` ").lower() in ("core", "cores"):
        return None
    return _QUANTITIES.get(words) or _QUANTITIES.get(words.removesuffix("s"))


def is_usual_shape(shape: str) -> bool:
    """Unless it is called a topology, a shape with a long axis is an image's or a tensor's."""
    return max(map(int, re.findall("[0-9]+", shape))) <= _LONGEST_USUAL_AXIS


def _with_aside(request: Request, aside: Text, may_multiply: bool) -> Request:
    """Reads `(16 chips, 4 hosts, 2x2x4)`."""
    has_host_words = bool(HOST_WORDS.search(aside.value))
    for part in aside.split(r", |; | / | and "):
        if not (figure := _FIGURE.fullmatch(part.value)):
            continue
        if figure["shape"]:
            if "topology" in part.value or is_usual_shape(figure["shape"]):
                request = replace(request, shape=part.group(figure, "shape"))
        elif quantity := quantity_of(figure["noun"], is_beside_host_words=has_host_words):
            claim = Claim(
                quantity,
                figure["noun"],
                part.group(figure, "number"),
                "multiple" if may_multiply else "",
            )
            request = replace(request, claims=(*request.claims, claim))
    return request
