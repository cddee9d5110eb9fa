"""Finds requests in a command's arguments, wherever the command was written."""

import re
from collections.abc import Iterator, Sequence

from topocat.check.model import Claim, Leeway, Request
from topocat.check.text import UNKNOWN, Text


class Arguments:
    """Words that are not flags, and the last value of each flag."""

    def __init__(self, words: Sequence[Text]) -> None:
        self.plain: list[str] = []
        self._flags: dict[str, Text] = {}
        for word, following in zip(words, [*words[1:], None], strict=False):
            flag, equals, _ = word.value.partition("=")
            if re.fullmatch("-N[0-9]+", flag):
                self._flags["-N"] = word.cut(2)
            elif not flag.startswith("-"):
                self.plain.append(word.value)
            elif equals:
                self._flags[flag] = word.cut(len(flag) + 1)
            else:
                has_value = following and not following.value.startswith("-")
                self._flags[flag] = following if following and has_value else word.cut(len(flag))

    def get(self, *flags: str) -> Text | None:
        return next((self._flags[flag] for flag in flags if flag in self._flags), None)

    def has(self, *sequence: str) -> bool:
        return f" {' '.join(sequence)} " in f" {' '.join(self.plain)} "

    def runs(self, pattern: str) -> bool:
        return any(re.fullmatch(pattern, word.rpartition("/")[2]) for word in self.plain)

    def vm_claims(self, leeway: Leeway, *flags: str) -> tuple[Claim, ...]:
        return tuple(
            Claim("vms", flag, self._flags[flag], leeway) for flag in flags if flag in self._flags
        )


def read_command(
    words: Sequence[Text], policies: dict[str, Text] | None = None
) -> Iterator[Request]:
    """`policies` gathers the shapes of workload policies, for the node pools that follow."""
    arguments = Arguments(words)
    if arguments.runs(r"gcloud(\.cmd)?"):
        yield from _gcloud(arguments, {} if policies is None else policies)
    elif arguments.runs(r"xpk(\.py|\.main)?"):
        if name := arguments.get("--tpu-type", "--device-type"):
            launches = any(word.startswith("create") for word in arguments.plain)
            yield Request("xpk", name=name, launches=launches)
    elif arguments.runs("sbatch|salloc|srun"):
        yield from slurm_request(arguments)
    yield from _maxtext(words)


def slurm_request(arguments: Arguments) -> Iterator[Request]:
    if not (layout := arguments.get("--layout")):
        return
    family, equals, _ = layout.value.rpartition("=")
    if equals:
        claims = arguments.vm_claims("none", "-N", "--nodes")
        yield Request(
            "slurm",
            family=layout.cut(0, len(family)),
            shape=layout.cut(len(family) + 1),
            claims=claims,
        )
    elif UNKNOWN in layout.value:
        yield Request("slurm", family=layout)


def _gcloud(arguments: Arguments, policies: dict[str, Text]) -> Iterator[Request]:
    if (
        arguments.has("tpus", "tpu-vm", "create")
        or arguments.has("tpus", "queued-resources", "create")
        or arguments.has("tpus", "create")
    ):
        name, family, shape = map(arguments.get, ("--accelerator-type", "--type", "--topology"))
        if name or family:
            yield Request("gcloud", name=name, family=family, shape=shape, launches=True)
    elif arguments.has("create", "workload-policy") and (
        shape := arguments.get("--accelerator-topology")
    ):
        after = arguments.plain[arguments.plain.index("workload-policy") + 1 :]
        policies.update((name, shape) for name in after[:1] if UNKNOWN not in name)
    elif arguments.has("node-pools", "create") and (
        machine := arguments.get("--machine-type", "-m")
    ):
        policy = arguments.get("--placement-policy")
        shape = arguments.get("--tpu-topology") or (policies.get(policy.value) if policy else None)
        claims = arguments.vm_claims("zero", "--num-nodes")
        claims += arguments.vm_claims("", "--max-nodes", "--total-max-nodes")
        yield Request("gke", machine=machine, shape=shape, claims=claims if shape else ())


def _maxtext(words: Sequence[Text]) -> Iterator[Request]:
    settings = {word.value.partition("=")[0]: word for word in words if "=" in word.value}
    if setting := settings.get("compile_topology"):
        internal = settings.get("internal_compile")
        yield from maxtext_request(
            setting.cut(len("compile_topology=")),
            internal.value.partition("=")[2] if internal else None,
        )


def maxtext_request(name: Text, internal_compile: str | None) -> Iterator[Request]:
    # An internal compile takes a raw topology, not a name from the table.
    if name.value and (internal_compile or "false").lower() == "false":
        yield Request("maxtext", name=name)
