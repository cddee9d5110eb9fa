"""Applies the rules to whatever a reader found."""

import re
from pathlib import Path

from topocat.check.model import ClusterFile, Problem, Request, Skip, Verdicts
from topocat.check.rules.figures import judge_figures
from topocat.check.rules.layout import judge_layout
from topocat.check.rules.stop import StopError
from topocat.check.rules.subject import Naming, identify
from topocat.check.rules.tools import judge_acceptance, judge_ambiguity, judge_spelling
from topocat.core.catalog import Catalog
from topocat.inputs.slurm import SlurmConfig
from topocat.inputs.yaml_nodes import Document

_RULES_IN_ORDER = (judge_spelling, judge_acceptance, judge_layout, judge_figures, judge_ambiguity)


class Judge:
    def __init__(self, catalog: Catalog, naming: Naming) -> None:
        self._catalog = catalog
        self._naming = naming
        self.checked = 0

    def judge(self, found: Request | ClusterFile | Skip) -> Verdicts:
        if isinstance(found, Skip):
            yield found
        elif isinstance(found, ClusterFile):
            yield from _judge_cluster(found)
        else:
            for verdict in self._judge_request(found):
                is_excused = found.doubt == "all" and isinstance(verdict, Problem)
                yield Skip(verdict.offset, "it may be wrong on purpose") if is_excused else verdict

    def _judge_request(self, request: Request) -> Verdicts:
        try:
            subject = identify(self._catalog, request, self._naming)
        except StopError as stop:
            if stop.verdict and request.doubt == "name":
                yield Skip(stop.verdict.offset, "it may not be the name of a slice")
                return
            self.checked += isinstance(stop.verdict, Problem)
            yield from filter(None, [stop.verdict])
            return
        self.checked += 1
        for rule in _RULES_IN_ORDER:
            verdicts = list(rule(request, subject))
            yield from verdicts
            # What follows an error would only repeat it.
            if any(isinstance(verdict, Problem) for verdict in verdicts):
                return


def _judge_cluster(file: ClusterFile) -> Verdicts:
    text = file.text
    if re.search(r"(?m)^[^#\n]*(?:\{\{|\$[{(\w]|<\w+>|\.\.\.)", text.value):
        yield Skip(text.offset, "a template of tpu.yaml")
        return
    document = Document(Path("tpu.yaml"), text.value)
    config = SlurmConfig(document)
    for rule, faults in (("slurm-config", document.faults), ("slurm-ignored", config.warnings)):
        for fault in faults:
            line = text.line((fault.line or 1) - 1)
            indent = len(line.value) - len(line.value.lstrip(" -"))
            yield Problem(line.origin(indent), rule, f"{fault.field}: {fault.message}")
