"""The schema of family and tool files. A fact left out is unknown."""

from math import prod
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import force_setattr

from topocat.core.shapes import axes_of

ShapeText = Annotated[
    str,
    Meta(
        pattern=r"^[1-9][0-9]{0,4}(x[1-9][0-9]{0,4}){1,2}(?!\n)$",
        description="a shape: 2 or 3 positive integers joined by a lower-case x, as in 4x4x8",
    ),
]
Count = Annotated[int, Meta(ge=1, le=2**32 - 1, description="a positive whole number")]
Figure = Annotated[float, Meta(gt=0, le=1e15, description="a positive number")]
Word = Annotated[
    str,
    Meta(
        pattern=r"^[^\x00-\x1f\x7f]{1,100}(?!\n)$",
        description="one line of text, of at most 100 characters",
    ),
]
Url = Annotated[str, Meta(pattern=r"^https?://", description="an http or https address")]
Citations = Annotated[tuple[str, ...], Meta(description="a list of source ids")]


def _in_order(shapes: tuple[str, ...]) -> tuple[str, ...]:
    """So that the order in a file changes no output."""
    return tuple(sorted(set(shapes), key=lambda shape: (prod(axes_of(shape)), axes_of(shape))))


class Spec(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Source(Spec, frozen=True):
    title: str
    url: Url | None = None
    date: str | None = None
    note: str | None = None


class Conflict(Spec, frozen=True):
    """What each source claims, where they differ."""

    topic: str
    claims: dict[str, str]


class Machine(Spec, frozen=True):
    """A kind of VM. Without `shapes` it serves every shape that it divides."""

    type: Word | None
    chips: Count
    gke_label: Word | None = None
    shapes: tuple[ShapeText, ...] | None = None
    disputed_chips: Count | None = None
    note: str | None = None

    def __post_init__(self) -> None:
        force_setattr(self, "shapes", self.shapes and _in_order(self.shapes))


class Vms(Spec, frozen=True):
    source: Citations
    machines: tuple[Machine, ...]
    vm_shape: ShapeText | None = None
    chips_per_host: Count | None = None
    workload_policy: bool = False
    other_gke_labels: tuple[Word, ...] = ()
    disputed_gke_labels: tuple[Word, ...] = ()
    fractional: tuple[Word, ...] = ()


class Chip(Spec, frozen=True):
    source: Citations
    tensorcores: Count | None = None
    jax_devices: Count | None = None
    sparsecores: Count | None = None
    megacore: bool | None = None
    hbm: Count | None = None
    hbm_unit: Literal["GB", "GiB"] | None = None
    hbm_bandwidth: str | None = None
    bf16_tflops: Figure | None = None
    fp8_tflops: Figure | None = None
    int8_tops: Figure | None = None


class Network(Spec, frozen=True):
    source: Citations
    kind: str | None = None
    links: Count | None = None
    bandwidth: str | None = None
    cube: ShapeText | None = None
    wraps_whole_cubes: bool = False
    wraps_at_length: Count | None = None
    twist: bool | None = None
    twist_gain_percent: dict[ShapeText, Count] = {}


class FabricSpec(Spec, frozen=True):
    """`derived` marks figures worked out from Google's, as Slurm's manual lacks them."""

    source: Citations
    node: ShapeText
    segment: ShapeText
    nodes_per_pod: Count
    derived: bool = False


class BlockSpec(Spec, frozen=True):
    """Shapes made of whole blocks, within bounds."""

    block: ShapeText
    max_chips: Count
    max_axes: ShapeText | None = None
    any_order: bool = False


class Documented(Spec, frozen=True):
    """The shapes that the vendor lists, and its rule for the rest."""

    source: Citations
    shapes: tuple[ShapeText, ...] = ()
    rule: BlockSpec | None = None

    def __post_init__(self) -> None:
        force_setattr(self, "shapes", _in_order(self.shapes))


class CloudApi(Spec, frozen=True):
    source: Citations
    prefix: Word
    enum: Word
    runtime_version: Word
    alpha_for_shapes: bool = False


class Jax(Spec, frozen=True):
    source: Citations
    prefix: Word | None = None
    device_kinds: tuple[Word, ...] = ()


class Pci(Spec, frozen=True):
    source: Citations
    device: Word
    vendor: Word = "0x1ae0"
    subsystem: Word | None = None


class BaseFamilySpec(Spec, frozen=True, kw_only=True):
    id: Word
    title: Word | None = None
    format: Literal[1] = 1
    spellings: tuple[Word, ...] = ()
    notes: tuple[str, ...] = ()
    conflicts: tuple[Conflict, ...] = ()
    sources: dict[str, Source] = {}


class TpuSpec(BaseFamilySpec, frozen=True, kw_only=True):
    kind: Literal["tpu"] = "tpu"
    chip: Chip = Chip(())
    network: Network = Network(())
    fabric: FabricSpec | None = None
    documented: Documented = Documented(())
    tools_add_shapes: bool = True
    defaults: dict[str, ShapeText] = {}
    vms: Vms = Vms((), ())
    api: CloudApi | None = None
    disputed_api_prefixes: tuple[Word, ...] = ()
    jax: Jax = Jax(())
    pci: Pci | None = None


class Gpu(Spec, frozen=True):
    source: Citations
    device_name: Word
    compute_capability: Annotated[
        str, Meta(pattern=r"^[0-9]{1,3}\.[0-9]{1,3}$", description="a version such as 9.0")
    ]
    core_count: Annotated[int, Meta(ge=1, lt=2**31)]
    shared_memory_bytes: Annotated[int, Meta(ge=1, lt=2**31)]
    memory_bytes: Annotated[int, Meta(ge=1, le=2**60)]
    memory_gb: Count | None = None
    memory_kind: str | None = None
    memory_bandwidth: str | None = None
    architecture: str | None = None
    bf16_tflops: Figure | None = None
    fp8_tflops: Figure | None = None
    int8_tops: Figure | None = None
    fp4_tflops: Figure | None = None


class Domain(Spec, frozen=True):
    """One NVLink domain, which XLA calls a partition."""

    source: Citations
    hosts: Annotated[int, Meta(ge=1, le=10_000)]
    nvlink_bandwidth: str | None = None
    accelerator_topology: ShapeText | None = None


class GpuSpec(BaseFamilySpec, frozen=True, kw_only=True):
    kind: Literal["gpu"]
    gpu: Gpu
    domain: Domain
    vms: Vms
    listed_partitions: Count = 16


FamilySpec = TpuSpec | GpuSpec


class ToolFamilySpec(Spec, frozen=True):
    """What one tool knows of one family.

    It can be asked for `shapes` and `rule` by shape, and for `named` by name. `named_cubes`
    is shorthand for more of those: the most cube-like shape of so many 4x4x4 cubes.
    """

    prefix: Word
    shapes: tuple[ShapeText, ...] = ()
    rule: BlockSpec | None = None
    named: tuple[ShapeText, ...] = ()
    named_cubes: Annotated[str, Meta(pattern=r"^([0-9]+(-[0-9]+)? ?)*$")] = ""
    vms: dict[ShapeText, Count] = {}


class ToolSpec(Spec, frozen=True):
    id: Word
    title: Word
    version: str
    url: Url
    summary: str
    counts: Literal["tensorcores", "chips"] = "tensorcores"
    follows_fabric: bool = False
    extends_catalog: bool = False
    names_every_size: bool = False
    families: dict[str, ToolFamilySpec] = {}
    gpu_types: dict[str, str] = {}


class Announced(Spec, frozen=True):
    title: str
    network: str
    hbm: str
    pod_chips: Count
    source: Citations


def cited_sources(spec: FamilySpec) -> list[str]:
    """Ids of the sources behind a family's facts and conflicts, in order of first use."""
    sections = (getattr(spec, field) for field in spec.__struct_fields__)
    cited = [source for section in sections for source in getattr(section, "source", ())]
    claimed = [source for conflict in spec.conflicts for source in conflict.claims]
    return list(dict.fromkeys(cited + claimed))
