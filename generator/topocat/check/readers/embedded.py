"""Code inside a document: fenced blocks and notebook cells."""

import re
from collections import defaultdict

from topocat.check.model import Reading, Request
from topocat.check.readers.python import read_python
from topocat.check.readers.shell import read_shell
from topocat.check.readers.shell_words import Variables
from topocat.check.readers.terraform import read_terraform
from topocat.check.readers.triggers import COMMANDS, PYTHON, SCRIPTS, TERRAFORM
from topocat.check.readers.yaml_files import read_yaml
from topocat.check.text import Text

_SHELLS = ("sh", "bash", "shell", "zsh", "sbatch", "slurm", "")
_SESSIONS = ("console", "shell-session", "shellsession", "terminal")
_PYTHONS = ("python", "python3", "py", "ipython", "ipython3")
_STARTS_AS_YAML = re.compile(r"(?:\s|#.*|---)*+[\w./-]+:\s")
_ESCAPED_LINE = re.compile(r"(?m)^[ \t]*[!%]((?:.*\\\n)*.*\n?)")


class Blocks:
    """Reads one document's blocks in order, carrying shell variables from each to the next."""

    def __init__(self, document: Text) -> None:
        self._has_commands = SCRIPTS.occurs_in(document.value)
        self._variables: Variables = {}
        self._offsets_used: set[int] = set()
        self._values_seen: dict[str, set[tuple[str, ...]]] = defaultdict(set)

    def start_section(self) -> None:
        """A value that one section has used belongs to that section's example."""
        for name, words in self._variables.items():
            if words and words[0].offset in self._offsets_used:
                self._variables[name] = None

    def read(self, language: str, text: Text) -> Reading:
        if language in _SESSIONS or (language in _SHELLS and re.search(r"(?m)^\$ ", text.value)):
            # A command whose output is an error is shown for that error.
            pattern = r"(?m)^\$ ((?:.*\\\n)*+.*+\n?+)(?!(?i:error)\b)"
            commands = re.finditer(pattern, text.value)
            has_prompts = re.search(r"(?m)^\$ ", text.value)
            yield from self._shell(
                Text.joined(text.group(c, 1) for c in commands) if has_prompts else text
            )
        elif not language and _STARTS_AS_YAML.match(text.value):
            yield from read_yaml(text)
        elif language in _SHELLS:
            yield from self._shell(text)
        elif language in _PYTHONS:
            yield from self._python(text)
        elif language in ("yaml", "yml"):
            yield from read_yaml(text)
        elif language in ("hcl", "tf", "terraform") and TERRAFORM.occurs_in(text.value):
            yield from read_terraform(text)

    def _python(self, text: Text) -> Reading:
        if magic := re.match(r"\s*%%(?:bash|sh|shell)\b.*", text.value):
            yield from self._shell(text.cut(magic.end()))
            return
        escaped = [text.group(line, 1) for line in _ESCAPED_LINE.finditer(text.value)]
        # Each `!` line has a shell of its own, and `$X` there may be a Python variable.
        for line in escaped:
            if COMMANDS.occurs_in(line.value):
                yield from read_shell(line)
        code = _ESCAPED_LINE.sub(lambda line: re.sub(r"[^\n]", " ", line[0]), text.value)
        if PYTHON.occurs_in(code):
            yield from read_python(text.rewritten(code))

    def _shell(self, text: Text) -> Reading:
        if not self._has_commands:
            return
        before = dict(self._variables)
        for found in read_shell(text, self._variables):
            if isinstance(found, Request):
                self._offsets_used.update(part.offset for part in found.parts())
            yield found
        # Blocks that set a variable differently are alternatives, and either may have been run.
        for name, words in self._variables.items():
            if words is not None and words is not before.get(name):
                self._values_seen[name].add(tuple(word.value for word in words))
                if len(self._values_seen[name]) > 1:
                    self._variables[name] = None
