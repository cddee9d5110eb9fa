"""A TPU family: the union of its fabric, Google's lists and the tools that add shapes."""

from collections.abc import Iterable, Sequence
from itertools import chain
from math import prod

from topocat.core import network
from topocat.core.blocks import BlockRule
from topocat.core.fabric import FABRIC_MESSAGES, Fabric
from topocat.core.family import Family, total
from topocat.core.records import Collision, Evidence, Layout, Name, Refusal, Topology
from topocat.core.shapes import Shape, axes_of, cube_likeness, format_shape, is_tiled_by
from topocat.core.specs import Machine, ToolSpec, TpuSpec
from topocat.core.tools import ToolView

NOT_LISTED = "no source lists this shape"


class TpuFamily(Family[Topology]):
    spec: TpuSpec

    def __init__(
        self, spec: TpuSpec, tools: Sequence[ToolSpec], origin: str, *, fabric_only: bool = False
    ) -> None:
        super().__init__(spec, origin)
        self.spec = spec
        self.fabric = Fabric(spec.fabric) if spec.fabric else None
        self.tools = {tool.id: ToolView(tool, spec.id, self.fabric) for tool in tools}
        self._documented = BlockRule(spec.documented.shapes, spec.documented.rule)
        self._rules: list[Fabric | BlockRule] = [self.fabric] if self.fabric else []
        if not fabric_only:
            self._rules.append(self._documented)
        if not fabric_only and spec.tools_add_shapes:
            self._rules += [v.by_shape for v in self.tools.values() if v.tool.extends_catalog]
        self.dimensions = len(next(iter(self._candidates()), ()))
        self.machines = spec.vms.machines
        if self.fabric and not self.machines:
            self.machines = (Machine(None, self.fabric.node_chips),)
        # Where TensorCores are unknown, names count chips.
        self.cores_per_chip = spec.chip.tensorcores or 1
        self.devices_per_chip = spec.chip.jax_devices or 1
        general = [machine for machine in self.machines if machine.shapes is None]
        self.chips_per_vm = max((m.chips for m in general or self.machines), default=1)

    def refusal(self, shape: Shape) -> Refusal | None:
        if len(shape) != self.dimensions:
            figures = {"dimensions": self.dimensions, "axes": len(shape)}
            return Refusal("dimensions", FABRIC_MESSAGES["dimensions"].format_map(figures))
        if any(rule.accepts(shape) for rule in self._rules):
            return None
        return self.fabric.refusal(shape) if self.fabric else Refusal("not-listed", NOT_LISTED)

    def machines_for(self, shape: Shape) -> list[Machine]:
        text = format_shape(shape)
        return [
            machine
            for machine in self.machines
            if (text in machine.shapes if machine.shapes else prod(shape) % machine.chips == 0)
        ]

    def name(self, chips: int) -> Name:
        shapes, default = self.shapes_of_size(chips), self.default_shape(chips)
        count = chips * self.cores_per_chip
        picks = {
            tool_id: shape
            for tool_id, view in self.tools.items()
            if (shape := view.pick(count if view.tool.counts == "chips" else chips))
        }
        distinct = {tuple(sorted(shape)) for shape in shapes}
        kinds: dict[Collision, bool] = {
            "shape": len(distinct) > 1,
            "order": len(distinct) < len(shapes),
            "layout": any(len({m.chips for m in self.machines_for(s)}) > 1 for s in shapes),
            "tool": any(shape != default for shape in picks.values()),
        }
        return Name(
            name=self.name_text(chips),
            family=self.id,
            chips=chips,
            shapes=tuple(map(format_shape, shapes)),
            default=format_shape(default),
            resolves={tool_id: format_shape(shape) for tool_id, shape in picks.items()},
            tool_vms={tool: vms for tool, view in self.tools.items() if (vms := view.vms(default))},
            collisions=tuple(kind for kind, holds in kinds.items() if holds),
            url=f"names/{self.slug}-{count}/",
        )

    def vm_shape(self, shape: Shape, layout: Layout) -> Shape | None:
        """The chips of one VM, where a source says how they are arranged."""
        if layout.vms == 1:
            return shape
        text = self.spec.fabric.node if self.spec.fabric else self.spec.vms.vm_shape
        host = axes_of(text) if text else ()
        return host if prod(host) == layout.chips_per_vm and is_tiled_by(shape, host) else None

    def page_shape(self, shape: Shape) -> Shape:
        """The shape whose page shows this one: axis orders share the ascending one's."""
        ascending = tuple(sorted(shape))
        return shape if ascending == shape or self.refusal(ascending) else ascending

    def _candidates(self) -> Iterable[Shape]:
        return chain.from_iterable(rule.shapes() for rule in self._rules)

    def _find_shapes(self, chips: int) -> Iterable[Shape]:
        found = (shape for rule in self._rules for shape in rule.shapes_of_size(chips))
        return (shape for shape in found if len(shape) == self.dimensions)

    def _find_default(self, chips: int) -> Shape:
        pinned = self.spec.defaults.get(self.name_text(chips))
        return axes_of(pinned) if pinned else min(self.shapes_of_size(chips), key=cube_likeness)

    def _sizes_around(self, chips: int) -> Iterable[int]:
        return {size for rule in self._rules for size in rule.sizes_around(chips)}

    def _evidence(self, shape: Shape) -> Evidence:
        if shape in self._documented.listed:
            return "documented"
        return "derived" if self._documented.accepts(shape) else "unconfirmed"

    def _describe(self, shape: Shape) -> Topology:
        chip, net = self.spec.chip, self.spec.network
        chips, text, page = prod(shape), format_shape(shape), self.page_shape(shape)
        wraps = network.wraparound(net, shape)
        verdicts = {tool_id: view.refusal(shape) for tool_id, view in self.tools.items()}
        return Topology(
            id=self.topology_id(shape),
            family=self.id,
            shape=text,
            name=self.name_text(chips),
            is_default=shape == self.default_shape(chips),
            chips=chips,
            tensorcores=chip.tensorcores and chip.tensorcores * chips,
            devices=chip.jax_devices and chip.jax_devices * chips,
            layouts=self.layouts(shape),
            cubes=network.cube_count(net, shape),
            hbm=chip.hbm and chip.hbm * chips,
            hbm_unit=chip.hbm_unit,
            bf16_tflops=total(chip.bf16_tflops, chips),
            fp8_tflops=total(chip.fp8_tflops, chips),
            int8_tops=total(chip.int8_tops, chips),
            wraparound=wraps,
            twistable=network.is_twistable(net, shape),
            twist_gain_percent=net.twist_gain_percent.get(text),
            bisection_links=network.bisection_links(shape, wraps) if wraps else None,
            diameter=network.diameter(shape, wraps) if wraps else None,
            evidence=self._evidence(shape),
            accepted_by=tuple(tool for tool, refusal in verdicts.items() if refusal is None),
            refused_by={tool: refusal for tool, refusal in verdicts.items() if refusal},
            url=f"{self.url}{format_shape(page)}/" + ("" if page == shape else f"#{text}"),
        )
