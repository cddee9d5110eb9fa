"""Answers a query: the topologies that it means, or the rule that it fails.

`site_src/assets/resolve.js` mirrors this module; `tests/reference/queries.yaml` tests both.
"""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from topocat import limits
from topocat.core.gpu import GpuFamily
from topocat.core.query import PATTERNS, Query, normalize, parse_amount, parse_query
from topocat.core.shapes import Shape, axes_of, parse_shape
from topocat.core.spellings import AnyFamily, Spelling, spellings_of
from topocat.core.suggest import near_shape, near_size
from topocat.core.tpu import TpuFamily
from topocat.errors import InputError

MESSAGES = {
    "too-long": "a query may have at most {limit} characters",
    "unknown-family": "no family matches; the catalog has {families}",
    "unknown-label": "no such GKE label; {family} has {labels}",
    "unknown-pci-id": "no family has this PCI id",
    "unknown-type": "no such type; the cluster has {families}",
    "unreadable": "after the family comes a count or a shape, as in {example}",
    "malformed": "a shape is 1 to 3 positive integers, without leading zeros, joined by x",
    "no-such-size": "{family} has no slice of {count} {unit}",
    "no-match": "no family has such a topology",
    "machine-type": "{machine} does not serve this shape",
    "not-twistable": "this shape cannot be twisted",
    "one-vm": "this slice does not fit on one VM",
    "fractional-gpu": "this machine holds a fraction of one GPU, which has no topology",
}
UNIT_WORDS = {"chips": "chips", "cores": "TensorCores", "devices": "JAX devices", "vms": "VMs"}


class Resolution(Struct, frozen=True, kw_only=True):
    """What a query means. `topologies`, `default` and `suggestions` are topology ids.

    `name` is set when the query gives a size, and `slices` is its multislice prefix.
    """

    query: str = ""
    valid: bool
    topologies: tuple[str, ...] = ()
    default: str | None = None
    reason: str | None = None
    message: str | None = None
    suggestions: tuple[str, ...] = ()
    families: tuple[str, ...] = ()
    name: str | None = None
    machine_type: str | None = None
    slices: int = 1
    twisted: bool = False


class Resolver:
    def __init__(self, families: Sequence[AnyFamily], *, is_cluster: bool) -> None:
        self._families = {family.id: family for family in families}
        self._is_cluster = is_cluster
        self.spellings = {text: s for f in families for text, s in spellings_of(f).items()}

    def resolve(self, text: str) -> Resolution:
        if len(text) > limits.QUERY_CHARACTERS:
            return _fail("malformed", MESSAGES["too-long"].format(limit=limits.QUERY_CHARACTERS))
        is_layout = (
            self._is_cluster and "=" in text and text.rpartition("-")[0] not in self._families
        )
        return replace(self._layout(text) if is_layout else self._lenient(text), query=text)

    def _layout(self, text: str) -> Resolution:
        """Slurm's verdict on `--layout=TYPE=SHAPE`, which forgives nothing."""
        type_name, _, shape_text = text.removeprefix("--layout=").rpartition("=")
        family, shape = self._families.get(type_name), parse_shape(shape_text)
        if family and shape:
            return _judge_shape(Spelling(family), shape, Query())
        meant = self._lenient(re.sub(r"(?<=[=xX])0+(?=[1-9])", "", text))
        refused = _refuse(family, "malformed") if family else self._unknown("unknown-type")
        return replace(refused, suggestions=meant.topologies[:3] or meant.suggestions)

    def _lenient(self, text: str) -> Resolution:
        family_id, _, amount = text.rpartition("-")
        if family := self._families.get(family_id):
            # An exact id comes first, as a cluster's types may be any text.
            exact = parse_amount(amount, Query())
            if exact.shape or (exact.number and normalize(text) not in self.spellings):
                return _within(Spelling(family), exact)
        normalized = normalize(text)
        if pci := re.match(PATTERNS["pci"], normalized):
            return self._by_pci_id(f"0x{pci[1]}", f"0x{pci[2]}")
        query = parse_query(normalized, self.spellings)
        if query.spelling is None:
            return self._across_families(query)
        spelling = self.spellings[query.spelling]
        if spelling.kind == "family" and re.search(PATTERNS["label"], text.lower()):
            labels = " and ".join(spelling.family.gke_labels) or "none"
            return _refuse(spelling.family, "unknown-label", labels=labels)
        return _within(spelling, query)

    def _by_pci_id(self, vendor: str, device: str) -> Resolution:
        found = [
            family
            for family in self._families.values()
            if isinstance(family, TpuFamily)
            and (pci := family.spec.pci)
            and (pci.vendor.lower(), pci.device.lower()) == (vendor, device)
        ]
        if not found:
            return _fail("unknown-pci-id")
        return _merge([_whole_family(Spelling(family)) for family in found])

    def _across_families(self, query: Query) -> Resolution:
        if not query.shape and not query.number:
            return self._unknown("unknown-family")
        query = query._replace(unit=query.unit or "chips")
        answers = [_within(Spelling(family), query) for family in self._families.values()]
        if listed := [answer for answer in answers if answer.valid and self._is_listed(answer)]:
            return _merge(listed)
        tpus = (a for a in answers if self._families[a.families[0]].kind == "tpu")
        near = [a.suggestions[0] for a in tpus if a.suggestions and a.reason != "dimensions"]
        return replace(_fail("no-match"), suggestions=tuple(near))

    def _is_listed(self, answer: Resolution) -> bool:
        """Without a family, `4x4x8` is no reason to offer GPU shapes past the listing."""
        family = self._families[answer.families[0]]
        shape = axes_of(answer.topologies[0].rpartition("-")[2])
        return not isinstance(family, GpuFamily) or family.is_listed(shape)

    def _unknown(self, reason: str) -> Resolution:
        return _fail(reason, MESSAGES[reason].format(families=", ".join(self._families)))


def _within(spelling: Spelling, query: Query) -> Resolution:
    family = spelling.family
    if spelling.kind == "fraction":
        return _refuse(family, "fractional-gpu", near_size(family, 0))
    if query.unread:
        example = f"{family.id}-{family.chips_per_vm * family.cores_per_chip}"
        message = MESSAGES["unreadable"].format(example=example)
        return replace(_fail("malformed", message), families=(family.id,))
    if query.shape:
        shape = parse_shape(_without_core_axis(family, query.shape))
        answer = _judge_shape(spelling, shape, query) if shape else _refuse(family, "malformed")
    elif query.number:
        answer = _judge_size(spelling, query.number, query)
    else:
        answer = _whole_family(spelling)
    machine_type = spelling.machine.type if spelling.machine else None
    return replace(answer, machine_type=machine_type, slices=query.slices, twisted=query.twisted)


def _without_core_axis(family: AnyFamily, shape: str) -> str:
    """TorchTPU adds a fourth axis for the cores of a chip."""
    chips, _, last = shape.rpartition("x")
    per_chip = (str(family.cores_per_chip), str(family.devices_per_chip))
    return chips if shape.count("x") == 3 and family.kind == "tpu" and last in per_chip else shape


def _judge_shape(spelling: Spelling, shape: Shape, query: Query) -> Resolution:
    family, machine = spelling.family, spelling.machine
    if refusal := family.refusal(shape):
        refused = _fail(refusal.reason, refusal.message)
        near = _ids(family, near_shape(family, shape))
        return replace(refused, suggestions=near, families=(family.id,))
    if machine and machine not in family.machines_for(shape):
        return _refuse(family, "machine-type", [shape], machine=machine.type)
    if query.twisted and getattr(family.topology(shape), "twistable", False) is False:
        return _refuse(family, "not-twistable", [shape])
    return _accept(family, [shape], shape)


def _judge_size(spelling: Spelling, number: int, query: Query) -> Resolution:
    family, machine = spelling.family, spelling.machine
    unit = query.unit or ("cores" if spelling.kind == "family" else "chips")
    if unit == "each":
        unit = "vms" if machine else "chips"
    chips = {
        "chips": number,
        "cores": number / family.cores_per_chip,
        "devices": number / family.devices_per_chip,
        "vms": number * (machine.chips if machine else family.chips_per_vm),
    }[unit]
    shapes = family.shapes_of_size(int(chips)) if chips % 1 == 0 else ()
    if not shapes:
        # A count of chips in place of TensorCores is the usual slip.
        as_chips = [family.default_shape(number)] if family.shapes_of_size(number) else []
        near = [*near_size(family, chips), *(as_chips if unit == "cores" else [])]
        word = UNIT_WORDS["chips" if unit == "cores" and family.cores_per_chip == 1 else unit]
        return _refuse(family, "no-such-size", near, count=number, unit=word)
    default = family.default_shape(int(chips))
    if machine and isinstance(family, GpuFamily) and machine.chips != default[2]:
        hosts, spare = divmod(int(chips), machine.chips)
        return _judge_shape(spelling, default if spare else (hosts, 1, machine.chips), query)
    if machine and machine not in family.machines_for(default):
        return _refuse(family, "machine-type", [default], machine=machine.type)
    if query.one_vm and all(layout.vms > 1 for layout in family.layouts(default)):
        return _refuse(family, "one-vm", [default])
    return replace(_accept(family, shapes, default), name=family.name_text(prod(default)))


def _whole_family(spelling: Spelling) -> Resolution:
    family, machine = spelling.family, spelling.machine
    shapes: list[Shape] = []
    if machine and isinstance(family, GpuFamily):
        shapes = [(1, 1, machine.chips)]
    else:
        with suppress(InputError):  # A pod too large to list still is a family.
            shapes = [s for s in family.shapes if not machine or machine in family.machines_for(s)]
    return _accept(family, shapes, shapes[0] if len(shapes) == 1 else None)


def _merge(answers: list[Resolution]) -> Resolution:
    if len(answers) == 1:
        return answers[0]
    return Resolution(
        valid=True,
        topologies=tuple(topology for answer in answers for topology in answer.topologies),
        families=tuple(answer.families[0] for answer in answers),
    )


def _ids(family: AnyFamily, shapes: Iterable[Shape]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(family.topology_id, shapes)))


def _accept(family: AnyFamily, shapes: Iterable[Shape], default: Shape | None) -> Resolution:
    return Resolution(
        valid=True,
        topologies=_ids(family, shapes),
        default=family.topology_id(default) if default else None,
        families=(family.id,),
    )


def _refuse(
    family: AnyFamily, reason: str, near: Iterable[Shape] = (), /, **figures: object
) -> Resolution:
    refused = _fail(reason, MESSAGES[reason].format(family=family.id, **figures))
    return replace(refused, suggestions=_ids(family, near), families=(family.id,))


def _fail(reason: str, message: str | None = None) -> Resolution:
    return Resolution(valid=False, reason=reason, message=message or MESSAGES[reason])
