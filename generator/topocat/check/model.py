"""What readers hand to rules, and what rules give back."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from msgspec import Struct

from topocat.check.text import Text

Tool = Literal["gcloud", "terraform", "gke", "xpk", "slurm", "maxtext", "jax", "skypilot", "prose"]
Quantity = Literal["chips", "cores", "devices", "vms", "chips_per_vm"]
Leeway = Literal["", "none", "zero", "one", "leader", "multiple"]
Severity = Literal["error", "warning"]


class Claim(NamedTuple):
    """A number that a file states. `field` is the file's own word for it.

    `leeway` is what else the field may hold: `zero` for a pool that starts empty, `one` for a
    job on one host of a slice, or any `multiple`. With `leader` it counts one pod without TPUs.
    Only a count with `none` must be 1 for a one-VM slice; the others may count many such slices.
    """

    quantity: Quantity
    field: str
    text: Text
    leeway: Leeway = ""

    @property
    def number(self) -> int | None:
        digits = self.text.value.replace(",", "")
        return int(digits) if re.fullmatch("[0-9]{1,12}", digits) else None


class Request(Struct, frozen=True):
    """One slice as a file asks for it, or speaks of it. Any part may be a placeholder.

    `name` is a family with a count or shape (`v5p-512`), and `family` is a family alone.
    `doubt` marks a `name` that may be something else, or a request that may be wrong on purpose.
    """

    tool: Tool
    name: Text | None = None
    family: Text | None = None
    label: Text | None = None
    machine: Text | None = None
    shape: Text | None = None
    claims: tuple[Claim, ...] = ()
    slices: int = 1
    launches: bool = False
    doubt: Literal["", "name", "all"] = ""

    def parts(self) -> list[Text]:
        named = (self.name, self.family, self.label, self.machine, self.shape)
        return [*filter(None, named), *(claim.text for claim in self.claims)]


class ClusterFile(NamedTuple):
    """The text of a Slurm tpu.yaml."""

    text: Text


class Skip(NamedTuple):
    """Something that could not be judged, and so neither passed nor failed."""

    offset: int
    reason: str


class Problem(NamedTuple):
    offset: int
    rule: str
    message: str


class Finding(Struct, frozen=True, order=True):
    path: str
    line: int
    column: int
    rule: str
    severity: Severity
    message: str

    def __str__(self) -> str:
        place = f"{self.path}:{self.line}:{self.column}"
        return f"{place}: {self.severity}: {self.message} [{self.rule}]"


Reading = Iterator[Request | ClusterFile | Skip]
Verdicts = Iterator[Problem | Skip]
