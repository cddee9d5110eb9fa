"""Terraform: node pools and TPU VMs, with the literal locals of the same file."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from topocat import limits
from topocat.check.model import Claim, Reading, Request, Skip
from topocat.check.readers import syntax
from topocat.check.text import Text


def read_terraform(text: Text) -> Reading:
    root = syntax.parse("hcl", text)
    nodes = list(syntax.descendants(root))
    if root.has_error:
        yield Skip(text.offset, "Terraform that does not parse")
        return
    file = _File(text, root)
    for node in nodes:
        if node.type == "block":
            yield from file.block_requests(node)
        elif node.type == "object":
            yield from file.object_requests(node)


class _File:
    def __init__(self, text: Text, root: Node) -> None:
        self._text = text
        self._references: dict[str, Node] = {}
        self._values: dict[str, Text] = {}
        self._policies: dict[str, Node] = {}
        for block in (node for node in self._body(root) if node.type == "block"):
            header = self._header(block)
            if header == ["locals"]:
                self._declare("local", self._attributes(block))
            elif header[:2] == ["resource", "google_compute_resource_policy"]:
                self._policies[".".join([*header[1:], "name"])] = block

    def block_requests(self, block: Node) -> Iterator[Request]:
        header = self._header(block)
        kind = header[1] if header[0] == "resource" and len(header) > 1 else header[0]
        if kind in ("google_container_node_pool", "node_pool"):
            yield from self._node_pool(block)
        elif kind in ("google_tpu_v2_vm", "google_tpu_node", "node"):
            name = self._get(block, "accelerator_type")
            family, shape = (
                self._get(block, "accelerator_config", key) for key in ("type", "topology")
            )
            if name or family:
                yield Request("terraform", name=name, family=family, shape=shape, launches=True)

    def object_requests(self, node: Node) -> Iterator[Request]:
        """Pools as objects, in a list of them or in .tfvars."""
        fields = self._fields(node)
        shape = fields.get("tpu_topology") or fields.get("topology")
        if shape and "machine_type" in fields:
            count = fields.get("node_count")
            claims = (Claim("vms", "node_count", self._value(count), "zero"),) if count else ()
            yield Request(
                "gke",
                machine=self._value(fields["machine_type"]),
                shape=self._value(shape),
                claims=claims,
            )

    def _declare(self, parent: str, values: dict[str, Node]) -> None:
        for name, value in values.items():
            self._references[f"{parent}.{name}"] = value
            if self._source(value).startswith("{") and self._source(value).endswith("}"):
                objects = (node for node in syntax.descendants(value) if node.type == "object")
                self._declare(f"{parent}.{name}", self._fields(next(objects, value)))

    def _fields(self, node: Node) -> dict[str, Node]:
        pairs = (
            child.named_children for child in node.named_children if child.type == "object_elem"
        )
        return {self._source(pair[0]).strip('"'): pair[-1] for pair in pairs}

    def _node_pool(self, pool: Node) -> Iterator[Request]:
        if not (machine := self._get(pool, "node_config", "machine_type")):
            return
        shape = self._get(pool, "placement_policy", "tpu_topology")
        policy_name = self._find(pool, "placement_policy", "policy_name")
        if not shape and policy_name and (policy := self._policies.get(self._source(policy_name))):
            shape = self._get(policy, "workload_policy", "accelerator_topology")
        claims = [
            Claim("vms", path[-1], count, "" if path[0] == "autoscaling" else "zero")
            for path in (
                ["node_count"],
                ["initial_node_count"],
                ["autoscaling", "max_node_count"],
                ["autoscaling", "total_max_node_count"],
            )
            if shape and (count := self._get(pool, *path))
        ]
        yield Request("gke", machine=machine, shape=shape, claims=tuple(claims))

    def _get(self, block: Node, *path: str) -> Text | None:
        node = self._find(block, *path)
        return None if node is None or self._source(node) == "null" else self._value(node)

    def _find(self, block: Node, name: str, *rest: str) -> Node | None:
        if not rest:
            return self._attributes(block).get(name)
        inner = (b for b in self._body(block) if b.type == "block" and self._header(b) == [name])
        return next((self._find(found, *rest) for found in inner), None)

    def _value(self, node: Node) -> Text:
        source = syntax.source_of(node, self._text)
        if source.value in self._references:
            return self._local(source)
        if source.value.isdecimal():
            return source
        if not re.fullmatch(r'"[^"]*"', source.value):
            return source.unknown()
        inside = source.cut(1, len(source.value) - 1)
        parts = [
            self._local(part.cut(2, len(part.value) - 1)) if part.value.startswith("${") else part
            for part in inside.split(r"(?=\$\{)|(?<=\})")
        ]
        is_small = sum(len(part.value) for part in parts) <= limits.QUERY_CHARACTERS
        return Text.joined(parts) if is_small else source.unknown()

    def _local(self, reference: Text) -> Text:
        name = reference.value
        if name in self._references and name not in self._values:
            self._values[name] = reference.unknown()  # Ends a cycle.
            self._values[name] = self._value(self._references[name])
        return self._values.get(name) or reference.unknown()

    def _body(self, block: Node) -> list[Node]:
        return [
            node
            for body in block.named_children
            if body.type == "body"
            for node in body.named_children
        ]

    def _attributes(self, block: Node) -> dict[str, Node]:
        pairs = (node.named_children for node in self._body(block) if node.type == "attribute")
        return {self._source(pair[0]): pair[-1] for pair in pairs}

    def _header(self, block: Node) -> list[str]:
        words = (node for node in block.named_children if node.type in ("identifier", "string_lit"))
        return [self._source(word).strip('"') for word in words]

    def _source(self, node: Node) -> str:
        return self._text.value[node.start_byte : node.end_byte]
