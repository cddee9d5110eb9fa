"""Faults in a family file that its schema cannot see."""

from collections.abc import Container, Iterator
from math import prod

from topocat.core.fabric import geometry_faults
from topocat.core.shapes import MAX_CHIPS, axes_of, format_shape
from topocat.core.specs import FamilySpec, TpuSpec
from topocat.core.tpu import TpuFamily
from topocat.inputs.yaml_nodes import Trail

Faults = Iterator[tuple[Trail, str]]


def source_faults(spec: FamilySpec, shared: Container[str]) -> Faults:
    citations: list[tuple[Trail, str]] = [
        ((field, "source"), source)
        for field in spec.__struct_fields__
        for source in getattr(getattr(spec, field), "source", ())
    ]
    for n, conflict in enumerate(spec.conflicts):
        citations += [(("conflicts", n, "claims", source), source) for source in conflict.claims]
    for trail, source in citations:
        if source not in shared and source not in spec.sources:
            yield trail, f"no source is called {source!r}; declare it under sources"


def rule_faults(spec: FamilySpec) -> Faults:
    """Faults that leave a family's shapes undefined."""
    if not isinstance(spec, TpuSpec):
        if not spec.vms.machines:
            yield ("vms", "machines"), "needs at least one machine"
        return
    shapes: list[tuple[Trail, str]] = []
    if fabric := spec.fabric:
        shapes.append((("fabric", "node"), fabric.node))
        faults = geometry_faults(
            axes_of(fabric.node), axes_of(fabric.segment), fabric.nodes_per_pod
        )
        yield from ((("fabric", field), message) for field, message in faults.items())
        if prod(axes_of(fabric.segment)) > MAX_CHIPS:
            yield ("fabric", "segment"), f"has over {MAX_CHIPS:,} chips"
    shapes += ((("documented", "shapes"), shape) for shape in spec.documented.shapes)
    if spec.documented.rule:
        shapes.append((("documented", "rule", "block"), spec.documented.rule.block))
    if spec.network.cube:
        shapes.append((("network", "cube"), spec.network.cube))
    first = shapes[0][1] if shapes else ""
    for trail, shape in shapes:
        if shape.count("x") != first.count("x"):
            yield trail, f"{shape} and {first} differ in dimensions"
        elif prod(axes_of(shape)) > MAX_CHIPS:
            yield trail, f"has over {MAX_CHIPS:,} chips"


def shape_faults(family: TpuFamily) -> Faults:
    spec = family.spec
    if not family.dimensions:
        yield ("documented", "shapes"), "the family has no shapes; give a fabric or list some"
        return
    if spec.chip.hbm and not spec.chip.hbm_unit:
        yield ("chip", "hbm"), "needs an hbm_unit of GB or GiB"
    listed = [*spec.documented.shapes, *([spec.fabric.node] if spec.fabric else [])]
    for shape in dict.fromkeys(listed):
        if family.machines and not family.machines_for(axes_of(shape)):
            yield ("vms", "machines"), f"no machine serves {shape}"
    for n, machine in enumerate(spec.vms.machines):
        for shape in machine.shapes or ():
            if prod(axes_of(shape)) % machine.chips:
                yield ("vms", "machines", n), f"{shape} is not whole VMs of {machine.chips} chips"
    for name, shape in spec.defaults.items():
        count = name.removeprefix(f"{family.id}-")
        chips = int(count) // family.cores_per_chip if count.isdecimal() and len(count) < 11 else 0
        shapes = [format_shape(s) for s in family.shapes_of_size(chips)]
        if not shapes or family.name_text(chips) != name:
            yield ("defaults", name), f"{name} is not a name in this family"
        elif shape not in shapes:
            yield ("defaults", name), f"{shape} is not a shape of {name}: {', '.join(shapes)}"
