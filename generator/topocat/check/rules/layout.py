"""A request's machine type, chips per VM and VM counts, against its shape."""

from topocat.check.model import Claim, Problem, Request, Skip, Verdicts
from topocat.check.rules.subject import Subject
from topocat.core.records import Topology
from topocat.outputs.wording import counted, either


def judge_layout(request: Request, subject: Subject) -> Verdicts:
    if request.tool == "prose":
        return
    unresolved = (claim for claim in request.claims if claim.number is None)
    yield from (Skip(claim.text.offset, "a count that is not a literal") for claim in unresolved)
    family, topology = subject.family, next(iter(subject.readings), None)
    machines = family.machines_for(topology.axes) if topology else list(family.machines)
    what = topology.shape if topology else family.id
    if request.machine and subject.machine:
        if subject.machine not in machines:
            served = " or ".join(str(machine.type) for machine in machines)
            message = f"{what} runs on {served}, not {request.machine.value}"
            yield Problem(request.machine.offset, "chips-per-vm", message)
            return
        machines, what = [subject.machine], f"{what} on {request.machine.value}"
    sizes = [size for m in machines for size in (m.chips, m.disputed_chips) if size]
    if request.tool == "slurm" and family.fabric:
        sizes = [family.fabric.node_chips]
    why = f"{what} has {either(sizes)} chips per VM"
    for claim, number in _stated(request, "chips_per_vm") if sizes else ():
        if number not in sizes:
            message = f"{why}, so {claim.field} must be {either(sizes)}, not {number}"
            yield Problem(claim.text.offset, "chips-per-vm", message)
            return
        sizes, why = [number], f"the limit is {number} chips and a request must equal it"
    if topology and (fitting := [size for size in sizes if topology.chips % size == 0]):
        yield from _judge_vms(request, topology, fitting)


def _stated(request: Request, quantity: str) -> list[tuple[Claim, int]]:
    return [
        (c, c.number) for c in request.claims if c.quantity == quantity and c.number is not None
    ]


def _judge_vms(request: Request, topology: Topology, sizes: list[int]) -> Verdicts:
    counts = [topology.chips // size for size in sizes]
    for claim, number in _stated(request, "vms"):
        # Single-host slices are independent, so a pool or a job may have any number of them.
        if 1 in counts and claim.leeway != "none":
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
                f"{topology.shape} is {counted(topology.chips, 'chip')}, {either(sizes)} per VM, "
                f"so {claim.field} must be {either(right)}{leader}, not {number}"
            )
            yield Problem(claim.text.offset, "vm-count", message)
            return
