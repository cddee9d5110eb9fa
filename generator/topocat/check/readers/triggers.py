"""Words without which a reader can find nothing. Most files have none, and are never parsed."""

import re

_FLAGS = "(?:accelerator-type|tpu-type|device-type|(?:tpu-|accelerator-)?topology|layout)"


class Trigger:
    """Separate patterns that each start with a literal are much faster than one alternation."""

    def __init__(self, *patterns: str) -> None:
        self._patterns = [re.compile(pattern) for pattern in patterns]

    def __or__(self, other: "Trigger") -> "Trigger":
        return Trigger(*(pattern.pattern for pattern in self._patterns + other._patterns))

    def occurs_in(self, text: str) -> bool:
        return any(pattern.search(text) for pattern in self._patterns)

    def offsets_in(self, text: str) -> list[int]:
        return [match.start() for pattern in self._patterns for match in pattern.finditer(text)]


COMMANDS = Trigger(
    rf"--(?:{_FLAGS}\b|type[= ]+[\"']?[vV$]|machine-type[= ]+[\"']?[\w-]+t\b)", "compile_topology"
)
MANIFESTS = Trigger("gke-tpu-", "tpu_types", "compile_topology", "accelerators:", "tpu:")
PYTHON = Trigger("get_topology_desc", "compile_topology=", rf"--{_FLAGS}\b")
TERRAFORM = Trigger("tpu", "topology")
NAMES = Trigger(*(rf"{letter}[0-9][a-zA-Z]*-[0-9]" for letter in "vVuU"))
TABLES = Trigger(r"opology\W{0,30}\|")
SCRIPTS = COMMANDS | MANIFESTS
DOCUMENTS = NAMES | TABLES | SCRIPTS | PYTHON
