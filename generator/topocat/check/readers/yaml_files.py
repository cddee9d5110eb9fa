"""YAML: Kubernetes manifests, SkyPilot tasks, MaxText configs and Slurm's tpu.yaml."""

import re
from collections.abc import Iterator

from yaml import MappingNode, Node, ScalarNode

from topocat.check.model import ClusterFile, Reading, Request, Skip
from topocat.check.readers.commands import maxtext_request, read_command
from topocat.check.readers.kubernetes import read_kubernetes
from topocat.check.readers.shell import read_shell
from topocat.check.readers.triggers import COMMANDS, SCRIPTS
from topocat.check.readers.yaml_tree import Tree
from topocat.check.text import Text
from topocat.inputs.yaml_nodes import YamlSyntaxError, compose, entries, is_null, items

_SCRIPT_KEYS = ("run", "script", "setup", "command", "args", "cmd", "entrypoint")


def read_yaml(text: Text) -> Reading:
    # PyYAML would count these as line breaks, and editors do not.
    text = text.masked("[\x85\u2028\u2029]")
    # One at a time, so that a template in one document does not hide the rest.
    for document in text.split(r"(?m)^(?=---(?:\s|$))"):
        if SCRIPTS.occurs_in(document.value):
            yield from _document(document)


def _document(text: Text) -> Reading:
    try:
        roots = compose(text.value, "")
    except YamlSyntaxError as error:
        fault = error.faults[0]
        yield Skip(text.line((fault.line or 1) - 1).offset, f"a template, or it {fault.message}")
        return
    tree = Tree(text)
    for root in roots:
        top = entries(root)
        if "tpu_types" in top and any(key in text.value for key in ("shape_per_", "nodes_per_pod")):
            yield ClusterFile(text)
        if not is_null(top.get("compile_topology")):
            internal = top.get("internal_compile")
            yield from maxtext_request(
                tree.text(top["compile_topology"]), tree.text(internal).value if internal else None
            )
        yield from _skypilot(tree, top.get("resources"))
        yield from read_kubernetes(tree, root)
        yield from _scripts(tree, root)


def _skypilot(tree: Tree, resources: Node | None) -> Iterator[Request]:
    settings = entries(resources)
    for choice in (resources, *items(settings.get("any_of")), *items(settings.get("ordered"))):
        own = {**settings, **entries(choice)}
        accelerators = entries(choice).get("accelerators")
        if accelerators is None:
            continue
        places = " ".join(
            tree.text(own[key]).value.lower() for key in ("cloud", "infra") if key in own
        )
        names = (
            [key for key, _ in accelerators.value]
            if isinstance(accelerators, MappingNode)
            else items(accelerators) or [accelerators]
        )
        for name in map(tree.text, names):
            if re.search("-(?:podslice|slice|device)(?::|$)", name.value):
                yield Request("gke", label=next(name.split(":")))
            elif name.value.lower().startswith("tpu-") and not re.search("k8s|kubernetes", places):
                yield Request(
                    "skypilot",
                    name=next(name.split(":")),
                    launches="gcp" in places or "accelerator_args" in own,
                )


def _scripts(tree: Tree, root: Node) -> Reading:
    """Shell in CI steps and containers."""
    for mapping in tree.mappings(root):
        for key, value in entries(mapping).items():
            if key not in _SCRIPT_KEYS:
                continue
            scalars = [
                tree.text(node) for node in items(value) or [value] if isinstance(node, ScalarNode)
            ]
            if all(" " not in scalar.value for scalar in scalars):
                yield from read_command(scalars)
            for scalar in scalars:
                if " " in scalar.value and COMMANDS.occurs_in(scalar.value):
                    # The runner fills these in, and may set any variable.
                    yield from read_shell(scalar.masked(r"\$\{\{.*?\}\}", "$", "_"))
