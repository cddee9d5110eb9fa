"""The figures that prose and tables put beside a name."""

from collections.abc import Sequence
from math import prod

from topocat.check.model import Claim, Problem, Request, Verdicts
from topocat.check.rules.subject import Subject
from topocat.check.text import Text
from topocat.core.records import Topology
from topocat.core.shapes import axes_of, is_reordering, tidy_shape
from topocat.outputs.wording import counted, either


def judge_figures(request: Request, subject: Subject) -> Verdicts:
    """One reading of the name that fits them all is enough."""
    if request.tool == "prose":
        each = (list(_contradictions(request, subject, t)) for t in subject.readings)
        yield from min(each, key=len)


def _contradictions(request: Request, subject: Subject, topology: Topology) -> Verdicts:
    name = request.name.value if request.name else topology.id
    if request.name and request.shape:
        yield from _judge_shape(name, request.shape, subject, topology)
    for claim in request.claims:
        right, number = _right_values(claim, subject, topology), claim.number
        if number is None or not right:
            continue
        slices = 1 if claim.quantity == "chips_per_vm" else request.slices
        totals = [value * slices for value in right]
        if number in (*right, *totals):
            continue
        if claim.leeway == "multiple" and any(number % value == 0 for value in right):
            continue
        size = counted(topology.chips, "chip")
        if subject.family.cores_per_chip > 1:
            size = f"{counted(topology.tensorcores, 'TensorCore')} on {size}"
        per_vm = either(layout.chips_per_vm for layout in topology.layouts)
        times = f", times {slices} slices" if slices > 1 else ""
        fix = f"{claim.field} must be {either(totals)}, not {number}"
        message = f"{name} is {size} ({topology.shape}, {per_vm} per VM){times}, so {fix}"
        yield Problem(claim.text.offset, "wrong-figure", message)


def _judge_shape(name: str, text: Text, subject: Subject, topology: Topology) -> Verdicts:
    stated = axes_of(tidy_shape(text.value))
    shapes = (
        subject.family.shapes_of_size(topology.chips) if subject.is_by_name else [topology.axes]
    )
    if not any(is_reordering(stated, shape) for shape in shapes):
        fault = (
            "not one of its shapes"
            if prod(stated) == topology.chips
            else counted(prod(stated), "chip")
        )
        size = counted(topology.chips, "chip")
        message = f"{name} is {size} ({topology.shape}), but {text.value} is {fault}"
        yield Problem(text.offset, "wrong-figure", message)


def _right_values(claim: Claim, subject: Subject, topology: Topology) -> list[int]:
    vms = [layout.vms for layout in topology.layouts]
    per_vm = [layout.chips_per_vm for layout in topology.layouts]
    # A physical host may hold several VMs, and writers call either a host.
    if (per_host := subject.family.spec.vms.chips_per_host) and "host" in claim.field.lower():
        vms.append(max(1, topology.chips // per_host))
        per_vm.append(per_host)
    values: dict[str, Sequence[int | None]] = {
        "chips": [topology.chips],
        "cores": [topology.tensorcores],
        "devices": [topology.devices],
        "vms": vms,
        "chips_per_vm": per_vm,
    }
    return [value for value in values[claim.quantity] if value]
