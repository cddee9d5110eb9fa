"""Requests ready to paste. Each tool has a template, and a function that gives its values."""

import json
import shlex
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from jinja2 import Environment

from topocat.core.catalog import Catalog
from topocat.core.gpu import GpuFamily
from topocat.core.records import AnyTopology, Layout
from topocat.core.spellings import AnyFamily
from topocat.core.tpu import TpuFamily
from topocat.core.xla import TargetConfig
from topocat.errors import NotFoundError
from topocat.outputs.printing import printable
from topocat.outputs.templating import template_environment
from topocat.outputs.wording import counted, layout_text


class Snippet(NamedTuple):
    """A request, or in `reason` why the tool cannot make it. `layout` is the one it gives."""

    tool: str
    title: str
    language: str
    code: str | None
    reason: str | None
    layout: Layout | None


class _CannotRequestError(Exception):
    pass


class _Wish(NamedTuple):
    family: AnyFamily
    topology: AnyTopology
    layout: Layout | None

    def tpu(self) -> TpuFamily:
        if not isinstance(self.family, TpuFamily):
            raise _CannotRequestError("topocat has this request for TPUs only")
        return self.family

    def pick_layout(self, vms: int | None = None) -> Layout:
        """The layout wished for, unless the tool insists on its own number of VMs."""
        layouts = [self.layout] if self.layout else self.topology.layouts
        if fitting := [layout for layout in layouts if vms in (None, layout.vms)]:
            return fitting[0]
        raise _CannotRequestError(
            f"it gives this shape as {counted(vms, 'VM')}" if vms else "no VM layout is known"
        )


def _by_verdict(tool: str) -> Callable[[_Wish], dict[str, Any]]:
    def values(wish: _Wish) -> dict[str, Any]:
        view = wish.tpu().tools[tool]
        if refusal := wish.topology.refused_by.get(tool):
            raise _CannotRequestError(refusal.message)
        fabric = wish.tpu().fabric if view.tool.follows_fabric else None
        vms = wish.topology.chips // fabric.node_chips if fabric else view.vms(wish.topology.axes)
        return {"prefix": view.prefix, "layout": wish.pick_layout(vms)}

    return values


def _xpk(wish: _Wish) -> dict[str, Any]:
    if not isinstance(wish.family, GpuFamily):
        return _by_verdict("xpk")(wish)
    if refusal := wish.topology.refused_by.get("xpk"):
        raise _CannotRequestError(refusal.message)
    for layout in [wish.layout] if wish.layout else wish.topology.layouts:
        for name, machine in wish.family.device_types.get("xpk", {}).items():
            if machine.type == layout.machine_type:
                return {"device_type": name, "layout": layout}
    raise _CannotRequestError("it has no device type for this machine")


def _require_googles_rules(wish: _Wish) -> None:
    if getattr(wish.topology, "evidence", None) == "unconfirmed":
        raise _CannotRequestError("this topology is outside Google's lists and stated rules")


def _cloud_api(wish: _Wish) -> dict[str, Any]:
    family = wish.tpu()
    if family.spec.api is None:
        raise _CannotRequestError("the Cloud TPU API does not serve this family; use GKE")
    _require_googles_rules(wish)
    fewest = min((layout.vms for layout in wish.topology.layouts), default=None)
    # A name is the surer form, and pins the shape when it has only one.
    by_name = len(family.shapes_of_size(wish.topology.chips)) == 1 and family.dimensions == 2
    return {"api": family.spec.api, "by_name": by_name, "layout": wish.pick_layout(fewest)}


def _gke(wish: _Wish) -> dict[str, Any]:
    layout = wish.pick_layout()
    if not layout.machine_type or not layout.gke_label:
        raise _CannotRequestError("GKE has no machine type for this family")
    _require_googles_rules(wish)
    return {"layout": layout, "policy": wish.family.spec.vms.workload_policy and layout.vms > 1}


def _jobset(wish: _Wish) -> dict[str, Any]:
    wish.tpu()
    return _gke(wish)


def _terraform(wish: _Wish) -> dict[str, Any]:
    if not wish.tpu().gke_labels:
        return _cloud_api(wish)
    return {**_gke(wish), "api": None}


def _jax(wish: _Wish) -> dict[str, Any]:
    if isinstance(wish.family, GpuFamily):
        from topocat.core.xla_proto import target_config_text  # protobuf is slow to import

        config = target_config_text(TargetConfig.of(wish.family.spec.gpu))
        return {"target_config": config, "layout": wish.pick_layout()}
    if wish.family.spec.jax.prefix is None:
        raise _CannotRequestError("libtpu does not know this family")
    layout, axes = wish.pick_layout(), wish.topology.axes
    # libtpu assumes hosts of 2x2x1 chips.
    bounds = (*axes, 1)[:3] if layout.vms == 1 and layout.chips_per_vm != 4 else None
    if bounds is None and layout.chips_per_vm != 4:
        raise _CannotRequestError("the shape of one host is unknown")
    return {"layout": layout, "host_bounds": bounds}


class _Tool(NamedTuple):
    title: str
    language: str
    values: Callable[[_Wish], dict[str, Any]]
    takes_gpus: bool = False
    suits_clusters: bool = False

    def applies_to(self, catalog: Catalog, family: AnyFamily) -> bool:
        is_suited = self.suits_clusters or not catalog.is_cluster
        return is_suited and (self.takes_gpus or family.kind == "tpu")


TOOLS = {
    "xpk": _Tool("XPK", "sh", _xpk, takes_gpus=True),
    "gcloud": _Tool("gcloud TPU VM", "sh", _cloud_api),
    "queued-resource": _Tool("Queued resource", "sh", _cloud_api),
    "gke": _Tool("GKE node pool", "sh", _gke, takes_gpus=True),
    "jobset": _Tool("JobSet", "yaml", _jobset),
    "terraform": _Tool("Terraform", "hcl", _terraform),
    "slurm": _Tool("Slurm", "sh", _by_verdict("slurm"), suits_clusters=True),
    "ray": _Tool("Ray", "python", _by_verdict("ray")),
    "maxtext": _Tool("MaxText", "sh", _by_verdict("maxtext")),
    "jax": _Tool("JAX", "python", _jax, takes_gpus=True, suits_clusters=True),
}


def snippet(
    catalog: Catalog, topology: AnyTopology, tool: str, layout: Layout | None = None
) -> Snippet:
    """The request for a topology, in one of its layouts or else the tool's usual one."""
    if tool not in TOOLS:
        raise NotFoundError(f"{tool}: no such tool; there are {', '.join(TOOLS)}")
    title, language, values_for, _, suits_clusters = TOOLS[tool]
    family = catalog.family(topology.family)
    try:
        if catalog.is_cluster and not suits_clusters:
            raise _CannotRequestError("this catalog is a Slurm cluster's")
        values = values_for(_Wish(family, topology, layout))
    except _CannotRequestError as refusal:
        return Snippet(tool, title, language, None, str(refusal), None)
    template = _environment().get_template(f"{family.kind}/{tool}.j2")
    code = template.render(family=family, t=topology, **values)
    return Snippet(tool, title, language, code, None, values["layout"])


def _hcl_string(text: str) -> str:
    return json.dumps(text).replace("${", "$${").replace("%{", "%%{")


@cache
def _environment() -> Environment:
    environment = template_environment("snippets")
    environment.filters |= {
        "sh": shlex.quote,
        "quoted": json.dumps,
        "hcl": _hcl_string,
        "counted": counted,
        "one_line": printable,
        "layout": lambda layout, unit="chip": printable(layout_text(layout, unit)),
    }
    return environment
