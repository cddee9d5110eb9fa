"""What TPU and GPU families have in common: sizes, names, layouts and addresses."""

import re
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cached_property
from math import prod
from typing import Generic, TypeVar

from topocat import limits
from topocat.core.records import GpuTopology, Layout, Name, Refusal, Topology
from topocat.core.shapes import Shape, format_shape
from topocat.core.specs import FamilySpec, Machine
from topocat.errors import InputError

Record = TypeVar("Record", Topology, GpuTopology)


def slug_of(text: str) -> str:
    """A file name for any text. A checksum keeps apart texts that differ in unsafe characters."""
    if re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", text) and text not in ("index", "readme"):
        return text
    plain = "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:40].strip("-")
    return f"{plain or 'type'}-{zlib.crc32(text.encode()):08x}"


def too_many_topologies(origin: str, limit: int, holder: str) -> InputError:
    return InputError.at(origin, f"gives over {limit:,} topologies, the limit for a {holder}")


def total(per_chip: float | None, chips: int) -> float | None:
    return None if per_chip is None else round(per_chip * chips, 1)


class Family(ABC, Generic[Record]):
    """One accelerator generation. Lookups work out only the size that they ask for."""

    spec: FamilySpec
    cores_per_chip: int
    devices_per_chip: int
    chips_per_vm: int
    machines: Sequence[Machine]

    def __init__(self, spec: FamilySpec, origin: str) -> None:
        self.id = spec.id
        self.kind = spec.kind
        self.title = spec.title or spec.id
        self.origin = origin
        self.slug = slug_of(spec.id)
        self.url = f"{spec.kind}/{self.slug}/"
        self._sizes: dict[int, tuple[Shape, ...]] = {}
        self._defaults: dict[int, Shape] = {}
        self._topologies: dict[Shape, Record] = {}

    @abstractmethod
    def refusal(self, shape: Shape) -> Refusal | None:
        """Why the shape does not exist in this family; None if it does."""

    @abstractmethod
    def name(self, chips: int) -> Name:
        """The name of a size that exists."""

    @abstractmethod
    def machines_for(self, shape: Shape) -> list[Machine]: ...

    @abstractmethod
    def _candidates(self) -> Iterable[Shape]:
        """Every listed shape, lazily. Repeats and refused shapes may occur."""

    @abstractmethod
    def _find_shapes(self, chips: int) -> Iterable[Shape]: ...

    @abstractmethod
    def _find_default(self, chips: int) -> Shape: ...

    @abstractmethod
    def _sizes_around(self, chips: int) -> Iterable[int]: ...

    @abstractmethod
    def _describe(self, shape: Shape) -> Record: ...

    def shapes_of_size(self, chips: int) -> tuple[Shape, ...]:
        if chips not in self._sizes:
            self._sizes[chips] = tuple(sorted(set(self._find_shapes(chips))))
        return self._sizes[chips]

    def default_shape(self, chips: int) -> Shape:
        if chips not in self._defaults:
            self._defaults[chips] = self._find_default(chips)
        return self._defaults[chips]

    def topology(self, shape: Shape) -> Record:
        """The record of a shape that exists."""
        if shape not in self._topologies:
            self._topologies[shape] = self._describe(shape)
        return self._topologies[shape]

    def topology_id(self, shape: Shape) -> str:
        return f"{self.id}-{format_shape(shape)}"

    def name_text(self, chips: int) -> str:
        return f"{self.id}-{chips * self.cores_per_chip}"

    def neighbouring_sizes(self, chips: float) -> tuple[int | None, int | None]:
        """The chip counts that exist next below and next above this one."""
        sizes = sorted(self._sizes_around(int(chips)))
        below = (size for size in reversed(sizes) if size < chips and self.shapes_of_size(size))
        above = (size for size in sizes if size > chips and self.shapes_of_size(size))
        return next(below, None), next(above, None)

    def layouts(self, shape: Shape) -> tuple[Layout, ...]:
        """Fewest VMs first."""
        machines = sorted(self.machines_for(shape), key=lambda machine: -machine.chips)
        return tuple(Layout(m.type, prod(shape) // m.chips, m.chips, m.gke_label) for m in machines)

    @cached_property
    def gke_labels(self) -> list[str]:
        labels: list[str] = [machine.gke_label for machine in self.machines if machine.gke_label]
        return list(dict.fromkeys([*labels, *self.spec.vms.other_gke_labels]))

    @cached_property
    def shapes(self) -> tuple[Shape, ...]:
        """Every listed shape, smallest first."""
        found = set()
        for shape in self._candidates():
            found.add(shape)
            if len(found) > limits.CATALOG_TOPOLOGIES:
                raise too_many_topologies(self.origin, limits.CATALOG_TOPOLOGIES, "catalog")
        valid = (shape for shape in found if self.refusal(shape) is None)
        return tuple(sorted(valid, key=lambda shape: (prod(shape), shape)))

    @cached_property
    def topologies(self) -> tuple[Record, ...]:
        return tuple(map(self.topology, self.shapes))

    @cached_property
    def names(self) -> tuple[Name, ...]:
        return tuple(map(self.name, dict.fromkeys(map(prod, self.shapes))))
