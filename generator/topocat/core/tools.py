"""One tool's view of one TPU family: the shapes that it accepts and the names that it knows."""

from functools import cached_property
from math import prod

from topocat.core.blocks import BlockRule
from topocat.core.fabric import Fabric
from topocat.core.records import Refusal
from topocat.core.shapes import Shape, axes_of, cube_likeness, format_shape, tilings_of_size
from topocat.core.specs import ToolFamilySpec, ToolSpec

_CUBE = (4, 4, 4)
UNSUPPORTED = Refusal("unsupported", "it does not know this family")


class ToolView:
    def __init__(self, tool: ToolSpec, family_id: str, fabric: Fabric | None) -> None:
        self.tool = tool
        self._fabric = fabric if tool.follows_fabric else None
        self.knows_family = family_id in tool.families or self._fabric is not None
        self._spec = tool.families.get(family_id) or ToolFamilySpec(family_id)
        self.prefix = self._spec.prefix
        self.by_shape = BlockRule(self._spec.shapes, self._spec.rule)
        self.takes_shapes = bool(self._spec.shapes or self._spec.rule or self._fabric)
        self._picks: dict[int, Shape | None] = {}

    def refusal(self, shape: Shape) -> Refusal | None:
        if self._fabric:
            return self._fabric.refusal(shape)
        if self.tool.follows_fabric:
            return Refusal("unsupported", "no tpu.yaml entry is known for this family")
        if not self.knows_family:
            return UNSUPPORTED
        if self.takes_shapes:
            return self.by_shape.refusal(shape)
        picked = self.pick(prod(shape))
        if picked is None:
            return Refusal("not-listed", "it has no slice of this size")
        if picked != shape:
            return Refusal("other-shape", f"its one shape of this size is {format_shape(picked)}")
        return None

    def pick(self, chips: int) -> Shape | None:
        """The shape that the tool gives when asked by name for this many chips."""
        if chips not in self._picks:
            self._picks[chips] = self._find_pick(chips)
        return self._picks[chips]

    def own_shapes(self) -> list[Shape]:
        """Every shape in the tool's own lists and rule."""
        by_shape = filter(self.by_shape.accepts, self.by_shape.shapes())
        return sorted({*by_shape, *map(axes_of, self._spec.named)})

    def vms(self, shape: Shape) -> int | None:
        """The VMs that the tool uses, for a shape with more than one layout."""
        return self._spec.vms.get(format_shape(shape))

    def _find_pick(self, chips: int) -> Shape | None:
        if chips in self._sizes_of_named_cubes:
            return min(tilings_of_size(_CUBE, chips, ascending=True), key=cube_likeness)
        shapes = [shape for shape in map(axes_of, self._spec.named) if prod(shape) == chips]
        if not shapes and self.tool.names_every_size:
            shapes = self.by_shape.shapes_of_size(chips)
        return min(shapes, default=None)

    @cached_property
    def _sizes_of_named_cubes(self) -> set[int]:
        spans = (span.split("-") for span in self._spec.named_cubes.split())
        return {n * prod(_CUBE) for span in spans for n in range(int(span[0]), int(span[-1]) + 1)}
