"""A GPU family, whose shapes are partitions x hosts per partition x devices per host."""

from collections.abc import Iterable, Sequence
from math import prod

from topocat.core.fabric import multiples_around
from topocat.core.family import Family, total
from topocat.core.records import GpuTopology, Name, Refusal
from topocat.core.shapes import MAX_CHIPS, Shape, format_shape
from topocat.core.specs import GpuSpec, Machine, ToolSpec

GPU_MESSAGES = {
    "dimensions": "a GPU shape is partitions x hosts per partition x devices per host",
    "devices-per-host": "its machines hold {sizes} GPUs, not {devices}",
    "nvlink-domain": "hosts per partition may be at most {domain_hosts}, not {hosts}",
}


class GpuFamily(Family[GpuTopology]):
    spec: GpuSpec
    cores_per_chip = 1
    devices_per_chip = 1

    def __init__(self, spec: GpuSpec, tools: Sequence[ToolSpec], origin: str) -> None:
        super().__init__(spec, origin)
        self.spec = spec
        self.machines = spec.vms.machines
        self.host_sizes = sorted({machine.chips for machine in self.machines})
        self.chips_per_vm = self.host_sizes[-1]
        by_type = {machine.type: machine for machine in self.machines}
        self.device_types = {
            tool.id: {name: by_type[t] for name, t in tool.gpu_types.items() if t in by_type}
            for tool in tools
            if tool.gpu_types
        }
        self.figures: dict[str, int | str] = {
            "sizes": " or ".join(map(str, self.host_sizes)),
            "domain_hosts": spec.domain.hosts,
        }

    def refusal(self, shape: Shape) -> Refusal | None:
        if len(shape) != 3:
            return Refusal("dimensions", GPU_MESSAGES["dimensions"])
        _, hosts, devices = shape
        if devices not in self.host_sizes:
            reason = "devices-per-host"
        elif hosts > self.spec.domain.hosts:
            reason = "nvlink-domain"
        else:
            return None
        return Refusal(
            reason, GPU_MESSAGES[reason].format(**self.figures, hosts=hosts, devices=devices)
        )

    def is_listed(self, shape: Shape) -> bool:
        if shape[2] == self.chips_per_vm:
            return shape[0] <= self.spec.listed_partitions
        return shape[:2] == (1, 1)

    def machines_for(self, shape: Shape) -> list[Machine]:
        return [machine for machine in self.machines if machine.chips == shape[2]]

    def name(self, chips: int) -> Name:
        shapes, default = self.shapes_of_size(chips), self.default_shape(chips)
        return Name(
            name=self.name_text(chips),
            family=self.id,
            chips=chips,
            shapes=tuple(map(format_shape, shapes)),
            default=format_shape(default),
            resolves={},
            tool_vms={},
            collisions=("shape",) if len(shapes) > 1 else (),
            url=self.url + (f"#{self.slug}-{chips}" if self.is_listed(default) else ""),
        )

    def _candidates(self) -> Iterable[Shape]:
        yield from ((1, 1, devices) for devices in self.host_sizes)
        for partitions in range(1, self.spec.listed_partitions + 1):
            for hosts in range(1, self.spec.domain.hosts + 1):
                yield partitions, hosts, self.chips_per_vm

    def _find_shapes(self, chips: int) -> Iterable[Shape]:
        """The listed shapes of a size; failing those, the others on the largest machine."""
        for devices in reversed(self.host_sizes):
            shapes = [
                (chips // (hosts * devices), hosts, devices)
                for hosts in range(1, self.spec.domain.hosts + 1)
                if 0 < chips <= MAX_CHIPS and chips % (hosts * devices) == 0
            ]
            if shapes:
                return list(filter(self.is_listed, shapes)) or shapes
        return []

    def _find_default(self, chips: int) -> Shape:
        """Fewest partitions: the most GPUs that share NVLink."""
        return self.shapes_of_size(chips)[0]

    def _sizes_around(self, chips: int) -> Iterable[int]:
        return {*self.host_sizes, *multiples_around(chips, self.chips_per_vm, MAX_CHIPS)}

    def _tool_refusal(self, tool: str, shape: Shape) -> Refusal | None:
        if all(machine.chips != shape[2] for machine in self.device_types[tool].values()):
            return Refusal("unsupported", "it has no device type for this machine")
        if self.spec.domain.hosts > 1 and shape[0] > 1:
            return Refusal("other-shape", "it takes a node count, and cannot pin several domains")
        return None

    def _describe(self, shape: Shape) -> GpuTopology:
        gpu, devices = self.spec.gpu, prod(shape)
        verdicts = {tool: self._tool_refusal(tool, shape) for tool in self.device_types}
        return GpuTopology(
            id=self.topology_id(shape),
            family=self.id,
            shape=format_shape(shape),
            name=self.name_text(devices),
            is_default=shape == self.default_shape(devices),
            devices=devices,
            hosts=shape[0] * shape[1],
            partitions=shape[0],
            layouts=self.layouts(shape),
            hbm=gpu.memory_gb and gpu.memory_gb * devices,
            hbm_unit="GB",
            bf16_tflops=total(gpu.bf16_tflops, devices),
            accepted_by=tuple(tool for tool, refusal in verdicts.items() if refusal is None),
            refused_by={tool: refusal for tool, refusal in verdicts.items() if refusal},
            url=self.url + (f"{format_shape(shape)}/" if self.is_listed(shape) else ""),
        )
