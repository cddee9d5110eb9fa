"""Finds the TPU family behind a word, a GKE label or a machine type."""

import re

from topocat.check.model import Request
from topocat.check.rules.stop import StopError, is_placeholder, problem, skip
from topocat.check.text import Text
from topocat.core.answers import MESSAGES
from topocat.core.catalog import Catalog
from topocat.core.query import normalize
from topocat.core.tpu import TpuFamily

UNKNOWN_FAMILY = "an unknown family"


def spelled(catalog: Catalog, word: str) -> TpuFamily | None:
    text, spellings = normalize(word), catalog.resolver.spellings
    spelling = spellings.get(text) or spellings.get(re.sub("^tpu-?", "", text))
    if spelling and spelling.kind == "family" and isinstance(spelling.family, TpuFamily):
        return spelling.family
    return None


def family_of(catalog: Catalog, request: Request) -> TpuFamily:
    """For a request without a name."""
    if request.label:
        return _by_label(catalog, request.label)
    if request.family:
        return _by_word(catalog, request, request.family)
    if request.machine:
        return _by_machine(catalog, request, request.machine)
    raise skip(request.parts()[0], "a shape without a family")


def _by_word(catalog: Catalog, request: Request, word: Text) -> TpuFamily:
    if request.tool == "slurm" and catalog.is_cluster and "$" not in word.value:
        types = {family.id: family for family in catalog.tpu_families}
        if word.value in types:
            return types[word.value]
        message = MESSAGES["unknown-type"].format(families=", ".join(types))
        raise problem(word, "tool-spelling", message)
    if is_placeholder(word):
        raise skip(word)
    if family := spelled(catalog, word.value):
        return family
    prefix, _, count = word.value.rpartition("-")
    if request.tool in ("gcloud", "terraform") and count.isdecimal() and spelled(catalog, prefix):
        fix = f"write {prefix} with a topology, or give the name as the accelerator type"
        message = f"{word.value} is a name, and this field takes a family: {fix}"
        raise problem(word, "tool-spelling", message)
    raise skip(word, UNKNOWN_FAMILY)


def _by_label(catalog: Catalog, label: Text) -> TpuFamily:
    for family in catalog.tpu_families:
        if label.value in (*family.gke_labels, *family.spec.vms.disputed_gke_labels):
            return family
    answer = catalog.resolve(re.sub(r"(?i)[-_](?:pod-?)?(?:slice|device)$", "", label.value))
    is_clear = answer.valid and not is_placeholder(label)
    for family in catalog.tpu_families:
        if is_clear and answer.families == (family.id,) and family.gke_labels:
            fix = f"for {family.id} write {' or '.join(family.gke_labels)}"
            raise problem(label, "unknown-label", f"GKE has no label {label.value}; {fix}")
    raise skip(label, UNKNOWN_FAMILY)


def _by_machine(catalog: Catalog, request: Request, machine: Text) -> TpuFamily:
    series = re.fullmatch("(.+-)[0-9]+t", machine.value)
    for family in catalog.tpu_families:
        types = [known.type for known in family.machines if known.type]
        if machine.value in types:
            return family
        if series and (sizes := [name for name in types if name.startswith(series[1])]):
            message = f"{machine.value} does not exist; {family.id} has {' and '.join(sizes)}"
            raise problem(machine, "chips-per-vm", message)
    raise skip(machine, "an unknown machine type") if request.shape else StopError(None)
