"""The catalog: every family, with lookups across them."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

from topocat import limits
from topocat.core.answers import MESSAGES, Resolution
from topocat.core.family import too_many_topologies
from topocat.core.gpu import GpuFamily
from topocat.core.records import AnyTopology, GpuTopology, Name, Refusal, Topology
from topocat.core.resolve import Resolver
from topocat.core.shapes import axes_of, parse_shape
from topocat.core.specs import Source, ToolSpec, cited_sources
from topocat.core.spellings import AnyFamily
from topocat.core.tools import UNSUPPORTED
from topocat.core.tpu import TpuFamily
from topocat.errors import Fault, NotFoundError


def _generation_order(family: AnyFamily) -> tuple[bool, list[int], str]:
    """TPUs by the first number in their id, then GPUs by compute capability."""
    if isinstance(family, GpuFamily):
        return True, [int(n) for n in family.spec.gpu.compute_capability.split(".")], family.id
    return False, [int(n) for n in re.findall("[0-9]+", family.id)[:1]], family.id


class Catalog:
    """Families, topologies and names. Records are worked out on first use, and never change."""

    def __init__(
        self,
        families: Iterable[AnyFamily],
        tools: Iterable[ToolSpec],
        sources: Mapping[str, Source],
        *,
        is_cluster: bool = False,
        warnings: Iterable[Fault] = (),
    ) -> None:
        self.families = tuple(sorted(families, key=_generation_order))
        self.tpu_families = tuple(f for f in self.families if isinstance(f, TpuFamily))
        self.gpu_families = tuple(f for f in self.families if isinstance(f, GpuFamily))
        self.tools = {tool.id: tool for tool in tools}
        self.sources = sources
        self.is_cluster = is_cluster
        self.warnings = tuple(warnings)
        self._by_id = {family.id: family for family in self.families}

    @cached_property
    def topologies(self) -> tuple[Topology, ...]:
        """Every TPU topology."""
        self.require_at_most(limits.CATALOG_TOPOLOGIES, "catalog")
        return tuple(topology for family in self.tpu_families for topology in family.topologies)

    @cached_property
    def names(self) -> tuple[Name, ...]:
        """Every TPU name."""
        self.require_at_most(limits.CATALOG_TOPOLOGIES, "catalog")
        return tuple(name for family in self.tpu_families for name in family.names)

    @cached_property
    def gpu_topologies(self) -> tuple[GpuTopology, ...]:
        """GPU topologies up to each family's listing limit."""
        return tuple(topology for family in self.gpu_families for topology in family.topologies)

    @cached_property
    def gpu_names(self) -> tuple[Name, ...]:
        """Each listed number of GPUs, with its shapes."""
        return tuple(name for family in self.gpu_families for name in family.names)

    @cached_property
    def resolver(self) -> Resolver:
        return Resolver(self.families, is_cluster=self.is_cluster)

    def resolve(self, query: str) -> Resolution:
        """What any spelling of a name, shape or size means, or why it is invalid."""
        return self.resolver.resolve(query)

    def family(self, query: str) -> AnyFamily:
        """A family, by its id or any spelling."""
        if query in self._by_id:
            return self._by_id[query]
        answer = self.resolve(query)
        if len(answer.families) != 1:
            raise _not_found(answer, "it names several families")
        return self._by_id[answer.families[0]]

    def topology(self, query: str) -> AnyTopology:
        """A topology, by its id or any spelling. A name gives its default."""
        family_id, _, text = query.rpartition("-")
        family, shape = self._by_id.get(family_id), parse_shape(text)
        if family and shape and family.refusal(shape) is None:
            return family.topology(shape)
        answer = self.resolve(query)
        if answer.default is None:
            raise _not_found(answer, "it needs one family, and a shape or size")
        family_id, _, text = answer.default.rpartition("-")
        return self._by_id[family_id].topology(axes_of(text))

    def name(self, query: str) -> Name:
        """A name, by any spelling of it or of one of its topologies."""
        topology = self.topology(query)
        return self._by_id[topology.family].name(topology.chips)

    def validate(self, family: str, shape: str, tool: str | None = None) -> Refusal | None:
        """Why the shape does not exist, or why the tool refuses it; None if all is well."""
        if tool is not None and tool not in self.tools:
            raise NotFoundError(f"{tool}: no such tool; the catalog has {', '.join(self.tools)}")
        found, axes = self.family(family), parse_shape(shape)
        if axes is None:
            return Refusal("malformed", MESSAGES["malformed"])
        refusal = found.refusal(axes)
        if refusal or tool is None or tool in found.topology(axes).accepted_by:
            return refusal
        return found.topology(axes).refused_by.get(tool, UNSUPPORTED)

    def sources_of(self, family: AnyFamily) -> dict[str, Source]:
        known = {**self.sources, **family.spec.sources}
        return {source: known[source] for source in cited_sources(family.spec)}

    def require_at_most(self, limit: int, holder: str) -> None:
        """Refuses a catalog with too many topologies, before any record is worked out."""
        count = 0
        for family in self.families:
            count += len(family.shapes)
            if count > limit:
                largest = max(self.families[: self.families.index(family) + 1], key=_size)
                raise too_many_topologies(largest.origin, limit, holder)


def _size(family: AnyFamily) -> int:
    return len(family.shapes)


def _not_found(answer: Resolution, otherwise: str) -> NotFoundError:
    nearest = f"; nearest: {', '.join(answer.suggestions)}" if answer.suggestions else ""
    return NotFoundError(f"{answer.query}: {answer.message or otherwise}{nearest}")
