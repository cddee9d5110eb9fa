"""Arithmetic: the numbers that a file states, against the shape."""

import re
from collections.abc import Sequence
from math import prod

from topocat.check.model import Claim, Problem, Request, Skip, Verdicts
from topocat.check.rules.subject import Subject
from topocat.core.records import Topology
from topocat.core.shapes import axes_of, is_reordering, tidy_shape
from topocat.outputs.wording import counted


def _number(claim: Claim) -> int | None:
    digits = claim.text.value.replace(",", "")
    return int(digits) if re.fullmatch("[0-9]{1,12}", digits) else None


def _either(values: list[int]) -> str:
    return " or ".join(map(str, sorted(set(values))))


def judge_layout(request: Request, subject: Subject) -> Verdicts:
    """A request's machine type, chips per VM and VM counts."""
    if request.tool == "prose":
        return
    family = subject.family
    yield from (
        Skip(c.text.offset, "a count that is not a literal")
        for c in request.claims
        if _number(c) is None
    )
    topology = subject.readings[0] if subject.readings else None
    machines = family.machines_for(topology.axes) if topology else list(family.machines)
    if topology and request.machine and subject.machine:
        if subject.machine not in machines:
            served = " or ".join(str(machine.type) for machine in machines)
            message = (
                f"{topology.shape} is {counted(topology.chips, 'chip')} and runs on {served}, not "
                f"{request.machine.value}"
            )
            yield Problem(request.machine.offset, "chips-per-vm", message)
            return
        machines = [subject.machine]
    sizes = [
        size for machine in machines for size in (machine.chips, machine.disputed_chips) if size
    ]
    if request.tool == "slurm" and family.fabric:
        sizes = [family.fabric.node_chips]
    for claim in request.claims:
        if claim.quantity != "chips_per_vm" or (number := _number(claim)) is None or not sizes:
            continue
        if number not in sizes:
            what = topology.shape if topology else family.id
            message = (
                f"{what} runs on VMs of {_either(sizes)} chips, so {claim.field} must be "
                f"{_either(sizes)}, not {number}"
            )
            yield Problem(claim.text.offset, "chips-per-vm", message)
            return
        sizes = [number]
    if topology and sizes:
        yield from _judge_vms(
            request, topology, [size for size in sizes if topology.chips % size == 0]
        )


def _judge_vms(request: Request, topology: Topology, sizes: list[int]) -> Verdicts:
    counts = [topology.chips // size for size in sizes]
    for claim in request.claims:
        if claim.quantity != "vms" or (number := _number(claim)) is None:
            continue
        # Single-host slices are independent, so a pool or a job may have any number of them.
        if not counts or (1 in counts and claim.leeway != "none"):
            continue
        right = [count + 1 for count in counts] if claim.leeway == "leader" else counts
        is_allowed = {
            "zero": number == 0,
            "one": number == 1,
            "multiple": any(number % count == 0 for count in counts),
        }
        if number not in right and not is_allowed.get(claim.leeway):
            leader = " with a leader that has no TPU" if claim.leeway == "leader" else ""
            message = (
                f"{topology.shape} is {counted(topology.chips, 'chip')}, {_either(sizes)} per VM, "
                f"so {claim.field} must be {_either(right)}{leader}, not {number}"
            )
            yield Problem(claim.text.offset, "vm-count", message)
            return


def judge_figures(request: Request, subject: Subject) -> Verdicts:
    """The figures beside a name in prose. One reading of the name that fits them is enough."""
    if request.tool == "prose":
        each = [list(_contradictions(request, subject, topology)) for topology in subject.readings]
        yield from min(each, key=len)


def _contradictions(request: Request, subject: Subject, topology: Topology) -> Verdicts:
    name = request.name.value if request.name else topology.name
    family = subject.family
    if request.shape and len(request.shape.value) < 40:
        stated = axes_of(tidy_shape(request.shape.value))
        shapes = family.shapes_of_size(topology.chips) if subject.is_by_name else [topology.axes]
        if not any(is_reordering(stated, shape) for shape in shapes):
            fault = (
                f"is {counted(prod(stated), 'chip')}"
                if prod(stated) != topology.chips
                else "is not one of its shapes"
            )
            message = (
                f"{name} is {counted(topology.chips, 'chip')} ({topology.shape}), but "
                f"{request.shape.value} {fault}"
            )
            yield Problem(request.shape.offset, "wrong-figure", message)
    vms = [layout.vms for layout in topology.layouts]
    per_vm = [layout.chips_per_vm for layout in topology.layouts]
    # A physical host may hold several VMs, and writers call either a host.
    on_host = family.spec.vms.chips_per_host
    for claim in request.claims:
        is_host = on_host and "host" in claim.field.lower()
        allowed: dict[str, Sequence[int | None]] = {
            "chips": [topology.chips],
            "cores": [topology.tensorcores],
            "devices": [topology.devices],
            "vms": [*vms, max(1, topology.chips // on_host)] if on_host and is_host else vms,
            "chips_per_vm": [*per_vm, on_host] if is_host else per_vm,
        }
        known, number = [value for value in allowed[claim.quantity] if value], _number(claim)
        if number is None or not known:
            continue
        totals = (
            known
            if claim.quantity == "chips_per_vm"
            else [value * request.slices for value in known]
        )
        is_multiple = claim.leeway == "multiple" and any(number % value == 0 for value in known)
        if number not in (*known, *totals) and not is_multiple:
            times = f", times {request.slices} slices" if totals != known else ""
            cores = (
                f"{counted(topology.tensorcores, 'TensorCore')} on "
                if family.cores_per_chip > 1
                else ""
            )
            message = (
                f"{name} is {cores}{counted(topology.chips, 'chip')} ({topology.shape}, "
                f"{_either(per_vm)} per VM){times}, so {claim.field} must be "
                f"{_either(totals)}, not {number}"
            )
            yield Problem(claim.text.offset, "wrong-figure", message)
