"""Shell and sbatch scripts. A variable counts only where it has one possible value."""

import re
from collections import Counter
from itertools import pairwise

from tree_sitter import Node

from topocat.check.model import Reading, Skip
from topocat.check.readers import syntax
from topocat.check.readers.commands import Arguments, read_command, slurm_request
from topocat.check.readers.shell_words import Expander, Variables
from topocat.check.readers.triggers import COMMANDS, MANIFESTS
from topocat.check.text import Text

_BRANCHES = (
    "if_statement",
    "case_statement",
    "case_item",
    "elif_clause",
    "else_clause",
    "subshell",
    "list",
    "pipeline",
)
_LOOPS = ("for_statement", "c_style_for_statement", "while_statement")
_PRINTERS = ("echo", "printf", "grep", "sed", "log", "info", "warn", "error", "die")
_SETTERS = ("read", "readarray", "mapfile", "getopts", "unset", "printf", "let")
_COMPUTED_NAME = re.compile(r"""\w+(?: +-\w+)* +["']?\$""")
_MOST_NESTED_COMMANDS = 3


def read_shell(text: Text, variables: Variables | None = None, nesting: int = 0) -> Reading:
    """`variables` carries assignments between the blocks of one document."""
    yield from _sbatch_directives(text)
    # The parser would take `<NAME>` for two redirections.
    text = text.masked(r"<[A-Za-z][\w .,/:|-]{0,80}>", "$", "_")
    root = syntax.parse("bash", text)
    yield from _Script(text, root, {} if variables is None else variables, nesting).visit(root)


def _sbatch_directives(text: Text) -> Reading:
    """They end at the first command, and `hetjob` starts another job's."""
    header = text.cut(0, len(re.split(r"(?m)^[ \t]*[^#\s]", text.value, maxsplit=1)[0]))
    for job in header.split(r"(?m)^#SBATCH +hetjob"):
        lines = re.finditer(r"(?m)^#SBATCH[ \t]+([^#\n]*)", job.value)
        words = [w.without("[\"']") for line in lines for w in job.group(line, 1).split(r"\s+")]
        yield from slurm_request(Arguments([word for word in words if word.value]))


class _Script:
    def __init__(self, text: Text, root: Node, variables: Variables, nesting: int) -> None:
        self._text = text
        self._nesting = nesting
        self._expander = Expander(text, variables)
        self._variables = variables
        self._defaults: set[str] = set()
        self._policies: dict[str, Text] = {}
        self._assignments = Counter(self._assigned_in(root))

    def visit(self, node: Node) -> Reading:
        if node.type == "variable_assignment":
            yield from self._children(node)
            self._assign(node)
        elif node.type == "command":
            yield from self._command(node)
        elif self._is_arithmetic(node):
            self._forget(self._assigned_in(node))
        elif node.type == "declaration_command" and _COMPUTED_NAME.match(self._source(node)):
            self._forget(list(self._variables))
        elif node.type == "heredoc_redirect":
            yield from self._heredoc(node)
        elif node.type == "ERROR" and COMMANDS.occurs_in(self._source(node)):
            self._forget(self._assigned_in(node))
            yield Skip(self._text.origin(node.start_byte), "shell that does not parse")
        elif node.type in (*_LOOPS, "function_definition", *_BRANCHES):
            yield from self._uncertain(node)
        else:
            yield from self._children(node)

    def _children(self, node: Node) -> Reading:
        for child in node.named_children:
            if child.type in ("case_item", "elif_clause", "else_clause"):
                self._forget(self._assigned_in(node))
            yield from self.visit(child)

    def _uncertain(self, node: Node) -> Reading:
        """A block that may run never, or often: what it assigns holds only inside it."""
        assigned = self._assigned_in(node)
        is_chain = node.type == "list" and node.child_count == 3 and node.children[1].type == "&&"
        if is_chain and node.children[0].type in ("variable_assignment", "declaration_command"):
            assigned = []
        before = dict(self._variables) if node.type == "function_definition" else {}
        if node.type in ("if_statement", "case_statement"):
            before = self._forget_tested(node)
        elif node.type in _LOOPS:
            self._forget(assigned)
        elif node.type == "function_definition":
            # It runs later, when only a variable that is assigned once is sure.
            unsure = (
                name for name, times in self._assignments.items() if times > 1 or name not in before
            )
            self._forget(list(unsure))
        yield from self._children(node)
        self._variables.update(before)
        self._forget(assigned)

    def _forget_tested(self, branching: Node) -> Variables:
        """A branch that tests a variable may be meant for other values than today's defaults."""
        tests = re.findall(
            r"\b(?:(?:el)?if[ !]+(?:\[|\(\(|test )|case )[^;\n]*", self._source(branching)
        )
        tested = {name for test in tests for name in re.findall(r"\$\{?(\w+)", test)}
        unsure = tested | self._defaults if tested & self._defaults else tested
        before = {name: words for name, words in self._variables.items() if name in unsure}
        self._forget(list(before))
        return before

    def _is_arithmetic(self, node: Node) -> bool:
        return node.child_count > 0 and node.children[0].type in ("((", "$((")

    def _assign(self, node: Node) -> None:
        name, value = self._name_of(node), node.child_by_field_name("value")
        is_plain = node.children[0].type == "variable_name" and not node.has_error
        if value is not None and value.type == "array":
            words = self._expander.words(value.named_children)
            is_array = True
        else:
            words = [
                self._expander.word(value)
                if value
                else self._text.cut(node.end_byte, node.end_byte)
            ]
            is_array = False
        if node.children[1].type == "+=":
            before = self._variables.get(name) or [self._text.cut(node.start_byte).unknown()]
            words = [*before, *words] if is_array else [Text.joined([before[0], words[0]])]
        self._variables[name] = words if is_plain else None
        if re.search(r"\$\{\w+:?[-=]", self._source(node)):
            self._defaults.add(name)

    def _command(self, node: Node) -> Reading:
        parts = [child for child in node.named_children if child.type != "variable_assignment"]
        for part in parts:
            yield from self.visit(part)
        words = self._expander.words([*(parts[0].named_children if parts else ()), *parts[1:]])
        program = words[0].value if words else ""
        if program in ("source", ".", "eval"):
            if "activate" not in self._source(node):
                self._forget(list(self._variables))
        elif program in _SETTERS:
            self._forget(re.findall(r"\w+", self._source(node)))
        if program in _PRINTERS:
            return
        if node.has_error and COMMANDS.occurs_in(self._source(node)):
            yield Skip(self._text.origin(node.start_byte), "shell that does not parse")
            return
        yield from read_command(words, self._policies)
        for flag, word in pairwise(words):
            if word.value.startswith("--command="):
                yield from self._nested(word.cut(len("--command=")))
            elif flag.value in ("--command", "-c"):
                yield from self._nested(word)

    def _nested(self, command: Text) -> Reading:
        if self._nesting < _MOST_NESTED_COMMANDS and COMMANDS.occurs_in(command.value):
            yield from read_shell(command, None, self._nesting + 1)

    def _heredoc(self, node: Node) -> Reading:
        for child in node.named_children:
            if child.type != "heredoc_body":
                yield from self.visit(child)
            elif MANIFESTS.occurs_in(self._source(child)):
                from topocat.check.readers.yaml_files import read_yaml  # YAML may hold shell too.

                yield from read_yaml(self._expander.word(child))

    def _assigned_in(self, node: Node) -> list[str]:
        names = []
        for found in syntax.descendants(node):
            if found.type in ("variable_assignment", "for_statement"):
                names.append(self._name_of(found))
            elif self._is_arithmetic(found) and re.search(
                r"\+\+|--|[^=!<>]=(?!=)", self._source(found)
            ):
                names += re.findall(r"\w+", self._source(found))
        return names

    def _name_of(self, node: Node) -> str:
        return self._source(node.named_children[0]).partition("[")[0] if node.named_children else ""

    def _forget(self, names: list[str]) -> None:
        self._variables.update(dict.fromkeys(names))

    def _source(self, node: Node) -> str:
        return self._text.value[node.start_byte : node.end_byte]
