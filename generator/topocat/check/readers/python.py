"""Python: calls of `get_topology_desc`, and commands as lists of arguments."""

import ast
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from topocat.check.model import Reading, Request, Skip
from topocat.check.readers.commands import read_command
from topocat.check.readers.triggers import PYTHON
from topocat.check.text import Text

_EXPECTS_FAILURE = ("raises", "assertRaises", "xfail", "expectedFailure", "returncode != 0")


def read_python(text: Text) -> Reading:
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(text.value)
    except (SyntaxError, ValueError, MemoryError) as error:
        if "too many nested" in str(error):
            raise RecursionError from None
        yield Skip(text.offset, "Python that does not parse")
        return
    yield from _Module(text, module).requests(module)


class _Module:
    def __init__(self, text: Text, module: ast.Module) -> None:
        self._text = text
        self._module = module
        self._lines = {text.position(offset)[0] for offset in PYTHON.offsets_in(text.value)}

    def requests(self, node: ast.AST) -> Iterator[Request]:
        if isinstance(node, ast.stmt):
            span = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            start = min([node.lineno, *(d.lineno for d in getattr(node, "decorator_list", ()))])
            is_test = isinstance(node, ast.FunctionDef) and node.name.startswith("test")
            if self._lines.isdisjoint(span) or (
                is_test and self._is_negative_test(range(start, span.stop))
            ):
                return
            if isinstance(node, ast.With) and self._is_negative_test(span[:1]):
                return
        if isinstance(node, ast.Call):
            yield from self._jax_call(node)
        elif isinstance(node, ast.List | ast.Tuple):
            yield from read_command([self._value(element) for element in node.elts])
        for child in ast.iter_child_nodes(node):
            yield from self.requests(child)

    def _is_negative_test(self, lines: range) -> bool:
        source = self._text.value[self._text.index(lines[0] - 1) : self._text.index(lines[-1])]
        return any(word in source for word in _EXPECTS_FAILURE)

    def _jax_call(self, call: ast.Call) -> Iterator[Request]:
        if getattr(call.func, "attr", getattr(call.func, "id", "")) != "get_topology_desc":
            return
        given = dict(zip(("topology_name", "platform"), call.args, strict=False))
        given |= {keyword.arg or "**": keyword.value for keyword in call.keywords}
        if "topology_name" not in given or "topology" in given:
            return
        name = self._value(given["topology_name"])
        # With hosts of its own making, a caller may compile for a slice that is not sold.
        is_custom = "**" in given or "chips_per_host_bounds" in given
        yield Request("jax", name=name.unknown() if is_custom else name)

    def _value(self, node: ast.expr) -> Text:
        if isinstance(node, ast.Name) and node.id in self._constants:
            node = self._constants[node.id]
        line = self._text.line(node.lineno - 1)
        column = len(
            line.value.encode(errors="replace")[: node.col_offset].decode(errors="replace")
        )
        if isinstance(node, ast.JoinedStr):
            parts = (
                part.value if isinstance(part, ast.FormattedValue) else part for part in node.values
            )
            return Text.joined(map(self._value, parts))
        if not isinstance(node, ast.Constant) or not isinstance(node.value, str | int):
            return line.cut(column).unknown()
        value = str(node.value)
        return Text.at(value, line.origin(max(column, line.value.find(value, column))))

    @cached_property
    def _constants(self) -> dict[str, ast.Constant]:
        """Names that the file binds exactly once, to a literal."""
        nodes = list(ast.walk(self._module))
        bound = Counter(
            n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)
        )
        bound.update(n.arg for n in nodes if isinstance(n, ast.arg))
        bound.update(n.asname or n.name for n in nodes if isinstance(n, ast.alias))
        return {
            target.id: node.value
            for node in nodes
            if isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(node.value, ast.Constant)
            for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
            if isinstance(target, ast.Name) and bound[target.id] == 1
        }
