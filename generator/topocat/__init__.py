"""The reference for accelerator topologies. The names in `__all__` are the Python API."""

from topocat.api import describe, deserialize, serialize
from topocat.core.answers import Resolution
from topocat.core.catalog import Catalog
from topocat.core.records import GpuTopology, Layout, Name, Refusal, Topology
from topocat.core.xla import ArrayLayout, Device, GpuDescription
from topocat.errors import Fault, InputError, NotFoundError
from topocat.inputs.load import load

__version__ = "1.0.0"

__all__ = [
    "ArrayLayout",
    "Catalog",
    "Device",
    "Fault",
    "GpuDescription",
    "GpuTopology",
    "InputError",
    "Layout",
    "Name",
    "NotFoundError",
    "Refusal",
    "Resolution",
    "Topology",
    "describe",
    "deserialize",
    "load",
    "serialize",
]
