"""Collisions in words."""

from topocat.core.catalog import Catalog
from topocat.core.records import AnyTopology, Collision, Name, Topology
from topocat.core.shapes import cube_likeness
from topocat.core.spellings import AnyFamily
from topocat.core.tpu import TpuFamily
from topocat.outputs import wording

KINDS: tuple[Collision, ...] = ("shape", "order", "layout", "tool")
_MOST_SHAPES = 24


def explain_collisions(catalog: Catalog, name: Name) -> dict[Collision, str]:
    explainers = {"shape": _shapes, "order": _orders, "layout": _layouts, "tool": _tools}
    return {kind: explainers[kind](catalog, name) for kind in name.collisions}


def best_shapes(family: AnyFamily, chips: int) -> list[AnyTopology]:
    """One size's topologies without mere axis orders: the default, then the most cube-like."""
    shapes, default = list(family.shapes_of_size(chips)), family.default_shape(chips)
    if isinstance(family, TpuFamily):
        shapes = sorted((s for s in shapes if family.page_shape(s) == s), key=cube_likeness)
    return [family.topology(shape) for shape in dict.fromkeys([default, *shapes])]


def pickers(catalog: Catalog, name: Name, shape: str) -> list[str]:
    """The titles of the tools that give this shape for the name."""
    return [catalog.tools[tool].title for tool, picked in name.resolves.items() if picked == shape]


def distinct_shapes(name: Name) -> list[str]:
    """The name's shapes, leaving out other axis orders of one that is there."""
    first: dict[tuple[str, ...], str] = {}
    for shape in name.shapes:
        first.setdefault(tuple(sorted(shape.split("x"))), shape)
    return list(first.values())


def _listed(shapes: list[str]) -> str:
    if len(shapes) > _MOST_SHAPES:
        return f"{', '.join(shapes[:_MOST_SHAPES])} and {len(shapes) - _MOST_SHAPES:,} more"
    return f"{', '.join(shapes[:-1])} or {shapes[-1]}" if len(shapes) > 1 else shapes[0]


def _shapes(catalog: Catalog, name: Name) -> str:
    is_gpu = catalog.family(name.family).kind == "gpu"
    shapes = list(name.shapes) if is_gpu else distinct_shapes(name)
    narrowest = next((shape for shape in shapes if shape != name.default), name.default)
    return f"it may be {_listed(shapes)}{_bisection_clause(catalog, name, narrowest)}"


def _orders(catalog: Catalog, name: Name) -> str:
    distinct = set(distinct_shapes(name))
    others = [shape for shape in name.shapes if shape not in distinct]
    return f"its axes come in {wording.counted(len(others), 'other order')}, such as {others[0]}"


def _layouts(catalog: Catalog, name: Name) -> str:
    layouts = catalog.topology(f"{name.family}-{name.default}").layouts
    return "it may be " + " or ".join(map(wording.layout_text, layouts))


def _tools(catalog: Catalog, name: Name) -> str:
    return "; ".join(
        f"{catalog.tools[tool].title} counts chips and gives {shape}"
        if catalog.tools[tool].counts == "chips" and shape not in name.shapes
        else (
            f"{catalog.tools[tool].title} gives "
            f"{shape}{_bisection_clause(catalog, name, shape, ', which')}"
        )
        for tool, shape in name.resolves.items()
        if shape != name.default
    )


def _bisection_clause(catalog: Catalog, name: Name, shape: str, subject: str = "") -> str:
    if shape not in name.shapes:
        return ""
    other, default = (catalog.topology(f"{name.family}-{s}") for s in (shape, name.default))
    if not isinstance(other, Topology) or not isinstance(default, Topology):
        return ""
    if not other.bisection_links or other.bisection_links == default.bisection_links:
        return ""
    share = wording.share(other.bisection_links, default.bisection_links)
    return f"{subject or f', and {shape}'} has {share} of the bisection of {name.default}"
