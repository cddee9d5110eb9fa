"""Rules judge located requests. They report an error only when it is provable."""

from typing import NamedTuple

from topocat.check.model import Severity


class Rule(NamedTuple):
    severity: Severity
    summary: str


RULES = {
    "unknown-name": Rule("error", "The name does not exist."),
    "unknown-shape": Rule("error", "The shape does not exist in this family."),
    "unknown-label": Rule("error", "The GKE label does not exist."),
    "tool-spelling": Rule("error", "This tool spells the family another way."),
    "tool-refuses": Rule("error", "The slice exists, but this tool cannot request it."),
    "chips-per-vm": Rule("error", "The chips per VM or machine type contradict the shape."),
    "vm-count": Rule("error", "The number of VMs contradicts the shape."),
    "wrong-figure": Rule("error", "A figure or shape in a table or sentence contradicts the name."),
    "slurm-config": Rule("error", "Slurm refuses this tpu.yaml."),
    "slurm-ignored": Rule("warning", "Slurm passes over this part of tpu.yaml in silence."),
    "ambiguous-name": Rule("warning", "A launch uses a name that covers several shapes."),
}
