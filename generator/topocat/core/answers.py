"""What a shape or size means within one family, or the rule that it fails."""

from collections.abc import Iterable
from contextlib import suppress
from math import prod

from msgspec import Struct
from msgspec.structs import replace

from topocat.core.gpu import GpuFamily
from topocat.core.query import Query
from topocat.core.shapes import Shape, parse_shape
from topocat.core.spellings import AnyFamily, Spelling
from topocat.core.suggest import near_shape, near_size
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
    "wrong-size": "this shape is {name}",
    "no-match": "no family has such a topology",
    "machine-type": "{machine} does not serve this shape",
    "not-twistable": "this shape cannot be twisted",
    "one-vm": "this slice does not fit on one VM",
    "fractional-gpu": "this machine holds a fraction of one GPU, which has no topology",
}
UNIT_WORDS = {"chips": "chips", "cores": "TensorCores", "devices": "JAX devices", "vms": "VMs"}


class Resolution(Struct, frozen=True, kw_only=True):
    """What a query means. `topologies`, `default` and `suggestions` are topology ids.

    `name` is set when the query gives a size, and `machine_type` when it settles the layout.
    `slices` is its multislice prefix.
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


def within(spelling: Spelling, query: Query) -> Resolution:
    family = spelling.family
    if spelling.kind == "fraction":
        return refuse(family, "fractional-gpu", near_size(family, 0))
    if query.unread:
        example = f"{family.id}-{family.chips_per_vm * family.cores_per_chip}"
        message = MESSAGES["unreadable"].format(example=example)
        return replace(fail("malformed", message), families=(family.id,))
    if query.shape:
        shape = parse_shape(_without_core_axis(family, query.shape))
        answer = judge_shape(spelling, shape, query) if shape else refuse(family, "malformed")
    elif query.number:
        answer = _judge_size(spelling, query.number, query)
    else:
        answer = whole_family(spelling)
    machine_type = spelling.machine.type if spelling.machine else answer.machine_type
    return replace(answer, machine_type=machine_type, slices=query.slices, twisted=query.twisted)


def _without_core_axis(family: AnyFamily, shape: str) -> str:
    """TorchTPU adds a fourth axis for the cores of a chip."""
    chips, _, last = shape.rpartition("x")
    per_chip = (str(family.cores_per_chip), str(family.devices_per_chip))
    return chips if shape.count("x") == 3 and family.kind == "tpu" and last in per_chip else shape


def judge_shape(spelling: Spelling, shape: Shape, query: Query) -> Resolution:
    family, machine = spelling.family, spelling.machine
    if refusal := family.refusal(shape):
        refused = fail(refusal.reason, refusal.message)
        near = _ids(family, near_shape(family, shape))
        return replace(refused, suggestions=near, families=(family.id,))
    if machine and machine not in family.machines_for(shape):
        return refuse(family, "machine-type", [shape], machine=machine.type)
    count = prod(shape) * (1 if query.unit else family.cores_per_chip)
    if query.shape and query.number and query.number != count:
        return refuse(family, "wrong-size", [shape], name=family.name_text(prod(shape)))
    if query.twisted and getattr(family.topology(shape), "twistable", False) is False:
        return refuse(family, "not-twistable", [shape])
    return _accept(family, [shape], shape)


def _judge_size(spelling: Spelling, number: int, query: Query) -> Resolution:
    family, machine = spelling.family, spelling.machine
    unit = query.unit or ("cores" if spelling.kind == "family" else "chips")
    if unit == "each":
        unit = "vms" if machine else "chips"
    if unit == "vms" and not machine and family.kind == "tpu":
        each = (within(Spelling(family, "machine", m), query) for m in family.machines)
        if fitting := [answer for answer in each if answer.valid]:
            return merge(fitting)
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
        return refuse(
            family,
            "no-such-size",
            near,
            count=number,
            unit="GPUs" if family.kind == "gpu" and unit != "vms" else word,
        )
    default = family.default_shape(int(chips))
    if machine and isinstance(family, GpuFamily) and machine.chips != default[2]:
        hosts, spare = divmod(int(chips), machine.chips)
        return judge_shape(spelling, default if spare else (hosts, 1, machine.chips), query)
    if machine and machine not in family.machines_for(default):
        return refuse(family, "machine-type", [default], machine=machine.type)
    answer = replace(_accept(family, shapes, default), name=family.name_text(prod(default)))
    if not query.one_vm:
        return answer
    if single := [layout for layout in family.layouts(default) if layout.vms == 1]:
        return replace(answer, machine_type=single[0].machine_type)
    return refuse(family, "one-vm", [default])


def whole_family(spelling: Spelling) -> Resolution:
    family, machine = spelling.family, spelling.machine
    shapes: list[Shape] = []
    if machine and isinstance(family, GpuFamily):
        shapes = [(1, 1, machine.chips)]
    else:
        with suppress(InputError):  # A pod too large to list still is a family.
            shapes = [s for s in family.shapes if not machine or machine in family.machines_for(s)]
    return _accept(family, shapes, shapes[0] if len(shapes) == 1 else None)


def merge(answers: list[Resolution]) -> Resolution:
    if len(answers) == 1:
        return answers[0]
    return Resolution(
        valid=True,
        topologies=tuple(topology for answer in answers for topology in answer.topologies),
        families=tuple(dict.fromkeys(answer.families[0] for answer in answers)),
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


def refuse(
    family: AnyFamily, reason: str, near: Iterable[Shape] = (), /, **figures: object
) -> Resolution:
    refused = fail(reason, MESSAGES[reason].format(family=family.id, **figures))
    return replace(refused, suggestions=_ids(family, near), families=(family.id,))


def fail(reason: str, message: str | None = None) -> Resolution:
    return Resolution(valid=False, reason=reason, message=message or MESSAGES[reason])
