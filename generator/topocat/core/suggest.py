"""The valid shapes nearest to a request that is not."""

from math import prod

from topocat.core.gpu import GpuFamily
from topocat.core.shapes import Shape, cube_likeness, is_reordering
from topocat.core.spellings import AnyFamily

_MOST = 3


def near_size(family: AnyFamily, chips: float) -> list[Shape]:
    """Defaults of the next sizes down and up, the nearer first."""
    sizes = [size for size in family.neighbouring_sizes(chips) if size]
    return [family.default_shape(size) for size in sorted(sizes, key=lambda n: abs(n - chips))]


def near_shape(family: AnyFamily, shape: Shape) -> list[Shape]:
    """The same axes reordered, else others of the same size, else the nearest sizes."""
    chips = prod(shape)
    same_size = family.shapes_of_size(chips)
    if not same_size:
        return near_size(family, chips)
    if isinstance(family, GpuFamily):
        return list(same_size[:_MOST])
    reordered = [other for other in same_size if is_reordering(other, shape)]
    return reordered[:1] or sorted(same_size, key=cube_likeness)[:_MOST]
