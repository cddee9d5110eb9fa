"""Kubernetes objects. Which field counts a slice's VMs depends on the kind."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from yaml import Node

from topocat.check.model import Claim, Leeway, Request
from topocat.check.readers.yaml_tree import Tree, descend
from topocat.check.text import Text
from topocat.inputs.yaml_nodes import entries, items

_LABEL = "cloud.google.com/gke-tpu-accelerator"
_SHAPE = "cloud.google.com/gke-tpu-topology"
_SLICE = "cloud.google.com/gke-tpu-slice-topology"
_MACHINE = "node.kubernetes.io/instance-type"
_CHIPS = "google.com/tpu"
_MOST_ALTERNATIVES = 16


class _Context(NamedTuple):
    """What the objects around a pod say of it."""

    vms: tuple[Claim, ...] = ()
    slice_shape: Text | None = None
    jobs_in_set: int = 0


def read_kubernetes(tree: Tree, root: Node) -> Iterator[Request]:
    return _visit(tree, root, _Context())


def _visit(tree: Tree, node: Node, context: _Context) -> Iterator[Request]:
    for item in items(node):
        yield from _visit(tree, item, context)
    if not (fields := entries(node)):
        return
    context = context._replace(
        vms=_vm_claims(tree, node, context) or context.vms,
        slice_shape=tree.at(node, "metadata", "annotations", _SLICE) or context.slice_shape,
        jobs_in_set=context.jobs_in_set or len(items(fields.get("replicatedJobs"))),
    )
    if fields.keys() & {"nodeSelector", "affinity", "containers"}:
        yield from _pod(tree, node, context)
        return
    if _LABEL in fields:
        # A ResourceFlavor's nodeLabels, or a fragment in a document.
        yield Request("gke", label=tree.at(node, _LABEL), shape=tree.at(node, _SHAPE))
    for priority in items(fields.get("priorities")):
        if (tpu := descend(priority, "tpu")) and (label := tree.at(tpu, "type")):
            count = tree.at(tpu, "count")
            claims = (Claim("chips_per_vm", "count", count),) if count else ()
            yield Request("gke", label=label, shape=tree.at(tpu, "topology"), claims=claims)
    for key, value in fields.items():
        if key not in ("labels", "matchLabels", "annotations"):
            yield from _visit(tree, value, context)


def _vm_claims(tree: Tree, node: Node, context: _Context) -> tuple[Claim, ...]:
    def claim(leeway: Leeway, *keys: str) -> tuple[Claim, ...]:
        text = tree.at(node, *keys)
        return (Claim("vms", keys[-1], text, leeway),) if text else ()

    if descend(node, "workerTemplate"):
        leader = descend(node, "leaderTemplate")
        has_cpu_leader = leader and not _chip_claims(tree, descend(leader, "spec"))
        # With subgroups, a group spans several slices.
        return claim("", "subGroupPolicy", "subGroupSize") or claim(
            "leader" if has_cpu_leader else "", "size"
        )
    if not descend(node, "template"):
        return ()
    # A job may use one host of a slice, unless it is the whole of a JobSet.
    parallelism = claim("" if context.jobs_in_set == 1 else "one", "parallelism")
    if not parallelism or parallelism[0].text.value == "1":
        return parallelism + claim("none", "numOfHosts")
    # A Job that is not indexed may be a queue of work for whole slices.
    mode = tree.at(node, "completionMode")
    is_indexed = mode.value == "Indexed" if mode else context.jobs_in_set > 0
    return parallelism + claim("" if is_indexed else "multiple", "completions")


def _chip_claims(tree: Tree, pod: Node | None) -> tuple[Claim, ...]:
    claims = []
    for kind, other in (("limits", "requests"), ("requests", "limits")):
        found = (
            tree.at(container, "resources", kind, _CHIPS)
            or tree.at(container, "resources", other, _CHIPS)
            for container in items(descend(pod, "containers"))
        )
        amounts = [amount for amount in found if amount and amount.value != "0"]
        if len(amounts) == 1:
            claims.append(Claim("chips_per_vm", _CHIPS, amounts[0]))
        elif amounts:
            # Containers may share a VM's chips between them.
            total = amounts[0].unknown()
            if all(re.fullmatch("[0-9]{1,9}", amount.value) for amount in amounts):
                total = total.rewritten(str(sum(int(amount.value) for amount in amounts)))
            claims.append(Claim("chips_per_vm", f"the containers' {_CHIPS} together", total))
    return tuple(claims)


def _pod(tree: Tree, pod: Node, context: _Context) -> Iterator[Request]:
    chips = _chip_claims(tree, pod)
    selector = descend(pod, "nodeSelector")
    fixed = {key: [text] for key in (_LABEL, _SHAPE, _MACHINE) if (text := tree.at(selector, key))}
    affinity = descend(pod, "affinity", "nodeAffinity")
    required = items(
        descend(affinity, "requiredDuringSchedulingIgnoredDuringExecution", "nodeSelectorTerms")
    )
    preferred = [
        descend(term, "preference")
        for term in items(descend(affinity, "preferredDuringSchedulingIgnoredDuringExecution"))
    ]
    choices = [{**_allowed(tree, term), **fixed} for term in required] or [fixed]
    if context.slice_shape:
        # The selector then names the pools that the slice is cut from, or joined of.
        choices = [{**choice, _SHAPE: [context.slice_shape]} for choice in choices]
    is_exact = len(choices) == 1 and all(len(values) == 1 for values in choices[0].values())
    claims = (*chips, *context.vms) if is_exact and chips else ()
    for choice in choices:
        yield from _requests(choice, claims)
    for allowed in filter(None, (_allowed(tree, term) for term in preferred)):
        yield from _requests({**choices[0], **allowed}, ())


def _allowed(tree: Tree, term: Node | None) -> dict[str, list[Text]]:
    return {
        key.value: [tree.text(value) for value in items(descend(match, "values"))][
            :_MOST_ALTERNATIVES
        ]
        for match in items(descend(term, "matchExpressions"))
        if (key := tree.at(match, "key")) and key.value in (_LABEL, _SHAPE)
        if (operator := tree.at(match, "operator")) and operator.value == "In"
    }


def _requests(choice: dict[str, list[Text]], claims: tuple[Claim, ...]) -> Iterator[Request]:
    labels, shapes = choice.get(_LABEL, []), choice.get(_SHAPE, [])
    machine = next(iter(choice.get(_MACHINE, [])), None)
    if len(labels) > 1:
        # Each shape need suit only one of the labels.
        yield from (Request("gke", label=label) for label in labels)
        yield from (Request("gke", shape=shape) for shape in shapes)
    else:
        label = next(iter(labels), None)
        for shape in shapes:
            yield Request("gke", label=label, shape=shape, machine=machine, claims=claims)
        if label and not shapes:
            yield Request("gke", label=label, machine=machine, claims=claims)
