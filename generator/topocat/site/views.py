"""What templates need to know of a topology beyond its record."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property

from markupsafe import Markup

from topocat.core.catalog import Catalog
from topocat.core.records import AnyTopology, Layout, Name, Topology
from topocat.core.shapes import Shape, axes_of
from topocat.core.spellings import AnyFamily
from topocat.core.tpu import TpuFamily
from topocat.outputs.collisions import best_shapes, pickers
from topocat.outputs.snippets import TOOLS, Snippet, snippet
from topocat.site.drawings import Canvas, canvas_for, draw_partitions, draw_slice

_LARGE, _CARD = (440, 270), (300, 190)


class FamilyView:
    def __init__(self, catalog: Catalog, family: AnyFamily) -> None:
        self._catalog = catalog
        self.family = family
        self.names = {name.chips: name for name in family.names}
        self.sources = catalog.sources_of(family)
        self._shapes: dict[int, list[AnyTopology]] = {}

    @cached_property
    def main_sources(self) -> list[str]:
        """The sources of a TPU family's chip figures and shapes."""
        spec = self.family.spec
        sections = (getattr(spec, name, None) for name in ("documented", "chip", "fabric"))
        return list(dict.fromkeys(id for section in sections if section for id in section.source))

    @cached_property
    def paged(self) -> list[AnyTopology]:
        """The topologies that have a page of their own."""
        return [t for t in self.family.topologies if "#" not in t.url]

    def shapes_of(self, chips: int) -> list[AnyTopology]:
        if chips not in self._shapes:
            self._shapes[chips] = best_shapes(self.family, chips)
        return self._shapes[chips]

    def default_of(self, chips: int) -> AnyTopology:
        return self.family.topology(self.family.default_shape(chips))

    def other_orders(self, topology: AnyTopology) -> list[AnyTopology]:
        same_size = map(self._topology, self.family.shapes_of_size(topology.chips))
        return [other for other in same_size if other.url.startswith(f"{topology.url}#")]

    def neighbours(self, chips: int) -> list[Name | None]:
        at = bisect_left(self.family.names, chips, key=lambda name: name.chips)
        return [
            self.family.names[n] if 0 <= n < len(self.names) else None for n in (at - 1, at + 1)
        ]

    def pickers(self, topology: AnyTopology) -> list[str]:
        return pickers(self._catalog, self.names[topology.chips], topology.shape)

    def distinct_layouts(self, topology: AnyTopology) -> list[Layout]:
        """One for each number of VMs."""
        return list({layout.vms: layout for layout in reversed(topology.layouts)}.values())[::-1]

    def requests(self, topology: AnyTopology) -> list[list[Snippet]]:
        """For each tool, its request in each layout that it can give, or else its one refusal."""
        layouts: Sequence[Layout | None] = self.distinct_layouts(topology)
        found = []
        for tool_id, tool in TOOLS.items():
            if tool.applies_to(self._catalog, self.family):
                each = layouts if len(layouts) > 1 else [None]
                tried = [snippet(self._catalog, topology, tool_id, layout) for layout in each]
                found.append([request for request in tried if request.code] or tried[:1])
        return found

    def drawing(self, topology: AnyTopology, layout: Layout | None = None) -> Markup:
        return self._draw(topology, layout, canvas_for([topology.axes], *_LARGE))

    def cards(self, topologies: Sequence[AnyTopology]) -> list[tuple[AnyTopology, Markup]]:
        """Drawings at one scale."""
        canvas = canvas_for([t.axes for t in topologies], *_CARD)
        return [(t, self._draw(t, next(iter(t.layouts), None), canvas)) for t in topologies]

    def _topology(self, shape: Shape) -> AnyTopology:
        return self.family.topology(shape)

    def _draw(self, topology: AnyTopology, layout: Layout | None, canvas: Canvas) -> Markup:
        if not isinstance(self.family, TpuFamily) or not isinstance(topology, Topology):
            return draw_partitions(topology.axes, canvas.width)
        vm = self.family.vm_shape(topology.axes, layout) if layout else None
        cube = self.family.spec.network.cube if (topology.cubes or 0) > 1 else None
        return draw_slice(
            topology.axes, vm, axes_of(cube) if cube else None, topology.wraparound, canvas
        )
