"""Works out which family and topology a request means, or why it means none."""

import re
from typing import Literal, NamedTuple

from topocat.check.model import Problem, Request, Skip
from topocat.check.text import Text
from topocat.core.answers import MESSAGES
from topocat.core.catalog import Catalog
from topocat.core.query import normalize
from topocat.core.records import Topology
from topocat.core.shapes import Shape, format_shape, is_reordering, parse_shape, tidy_shape
from topocat.core.specs import Machine
from topocat.core.suggest import near_shape, near_size
from topocat.core.tpu import TpuFamily
from topocat.outputs.wording import counted

Naming = Literal["tensorcores", "chips", "either"]

_NAME = re.compile(
    r"(?P<prefix>[\w-]+?)(?P<joint>[-:])(?P<amount>[0-9]{1,10}(?:[xX×][0-9]{1,10}){0,3})(?P<twist>_twisted|_untwisted)?"
)
_SHAPE_LIKE = re.compile(r"[0-9]+(?: ?[xX×*,] ?[0-9]+)+")


class StopError(Exception):
    """Ends the judging of a request, with the one thing to say of it, if any."""

    def __init__(self, verdict: Problem | Skip | None) -> None:
        self.verdict = verdict


def problem(text: Text, rule: str, message: str) -> StopError:
    return StopError(Problem(text.offset, rule, message))


def skip(
    text: Text, reason: str = "a placeholder, a template or an unresolved variable"
) -> StopError:
    return StopError(Skip(text.offset, reason))


def is_placeholder(text: Text) -> bool:
    return (
        not re.fullmatch(r"[\w.:×* ,-]+", text.value)
        or "..." in text.value
        or not re.search("[0-9]", text.value)
    )


class Subject(NamedTuple):
    """`readings` has a topology for each thing that the request may mean: none without a size."""

    family: TpuFamily
    readings: list[Topology]
    prefix: Text | None = None
    is_by_name: bool = False
    machine: Machine | None = None


class Identifier:
    def __init__(self, catalog: Catalog, naming: Naming) -> None:
        self._catalog = catalog
        self._spellings = catalog.resolver.spellings
        self._naming = naming

    def identify(self, request: Request) -> Subject:
        if request.name:
            return self._by_name(request, request.name)
        machine = None
        if request.label:
            family = self._by_label(request.label)
        elif request.family:
            family = self._by_word(request, request.family)
        elif request.machine:
            family = self._by_machine(request, request.machine)
        else:
            raise skip(request.parts()[0], "a shape without a family")
        if request.machine:
            machine = next((m for m in family.machines if m.type == request.machine.value), None)
        shape = self._shape(request, family, request.shape) if request.shape else None
        return Subject(
            family, [family.topology(shape)] if shape else [], request.family, machine=machine
        )

    def _family(self, word: str) -> TpuFamily | None:
        text = normalize(word)
        spelling = self._spellings.get(text) or self._spellings.get(re.sub("^tpu-?", "", text))
        is_family = spelling and spelling.kind == "family"
        return (
            spelling.family
            if spelling and is_family and isinstance(spelling.family, TpuFamily)
            else None
        )

    def _by_word(self, request: Request, word: Text) -> TpuFamily:
        if request.tool == "slurm" and self._catalog.is_cluster and "$" not in word.value:
            types = {family.id: family for family in self._catalog.tpu_families}
            if word.value not in types:
                raise problem(
                    word,
                    "tool-spelling",
                    MESSAGES["unknown-type"].format(families=", ".join(types)),
                )
            return types[word.value]
        if is_placeholder(word):
            raise skip(word)
        if family := self._family(word.value):
            return family
        name = _NAME.fullmatch(word.value)
        if name and request.tool in ("gcloud", "terraform") and self._family(name["prefix"]):
            raise problem(
                word,
                "tool-spelling",
                f"{word.value} is a name, and this field takes a family: write "
                f"{name['prefix']} with a topology, or give the name as the accelerator type",
            )
        raise skip(word, "an unknown family")

    def _by_label(self, label: Text) -> TpuFamily:
        for family in self._catalog.tpu_families:
            if label.value in (*family.gke_labels, *family.spec.vms.disputed_gke_labels):
                return family
        if is_placeholder(label):
            raise skip(label)
        stem = re.sub(r"(?i)[-_](?:pod-?)?(?:slice|device)$", "", label.value)
        answer = self._catalog.resolve(stem)
        meant = (
            self._catalog.family(answer.families[0])
            if len(answer.families) == 1 and answer.valid
            else None
        )
        if not isinstance(meant, TpuFamily) or not meant.gke_labels:
            raise skip(label, "an unknown family")
        raise problem(
            label,
            "unknown-label",
            f"GKE has no label {label.value}; for {meant.id} write {' or '.join(meant.gke_labels)}",
        )

    def _by_machine(self, request: Request, machine: Text) -> TpuFamily:
        for family in self._catalog.tpu_families:
            if any(machine.value == known.type for known in family.machines):
                return family
        if request.shape:
            raise (
                skip(machine)
                if is_placeholder(machine)
                else skip(machine, "an unknown machine type")
            )
        raise StopError(None)

    def _by_name(self, request: Request, text: Text) -> Subject:
        name = _NAME.fullmatch(text.value)
        if (
            name is None
            and not is_placeholder(text)
            and request.tool == "gcloud"
            and (family := self._family(text.value))
        ):
            raise problem(
                text,
                "unknown-name",
                f"{text.value} is a family; a name also has a size, as in "
                f"{text.value}-{family.chips_per_vm * family.cores_per_chip}",
            )
        if name is None or is_placeholder(text):
            raise skip(text)
        if (family := self._family(name["prefix"])) is None:
            is_other_hardware = (
                not re.match("(?i)(tpu|v[0-9])", text.value) or request.tool == "prose"
            )
            raise StopError(None) if is_other_hardware else skip(text, "an unknown family")
        prefix, amount = text.cut(0, name.end("joint")), text.group(name, "amount")
        if not amount.value.isdecimal():
            return Subject(
                family,
                [family.topology(self._shape(request, family, Text.at(amount.value, text.offset)))],
                prefix,
            )
        sizes = self._sizes(request, family, text, int(amount.value))
        return Subject(
            family,
            [family.topology(family.default_shape(n)) for n in sizes],
            prefix,
            is_by_name=True,
        )

    def _sizes(self, request: Request, family: TpuFamily, text: Text, count: int) -> list[int]:
        naming = self._naming if request.tool == "prose" else "tensorcores"
        if request.tool == "skypilot" and not request.launches:
            naming = "either"  # It counts chips on Kubernetes, and may pick that.
        chips = count / family.cores_per_chip
        meanings = [chips, count] if naming == "either" else [count if naming == "chips" else chips]
        if sizes := [int(n) for n in meanings if n % 1 == 0 and family.shapes_of_size(int(n))]:
            return sizes
        stem, per_chip = (
            text.value.rstrip("0123456789"),
            1 if naming == "chips" else family.cores_per_chip,
        )
        nearest = " or ".join(
            f"{stem}{family.topology(s).chips * per_chip}" for s in near_size(family, meanings[0])
        )
        unit = "chip" if per_chip == 1 else "TensorCore"
        message = (
            f"{text.value} does not exist: {family.id} has no slice of {counted(count, unit)}; "
            f"the nearest is {nearest}"
        )
        if per_chip > 1 and family.shapes_of_size(count):
            message += (
                f". Names count TensorCores, so {counted(count, 'chip')} is "
                f"{stem}{count * per_chip}"
            )
        raise problem(text, "unknown-name", message)

    def _shape(self, request: Request, family: TpuFamily, text: Text) -> Shape:
        written = (
            text.value if request.tool == "slurm" else re.sub("_(un)?twisted$", "", text.value)
        )
        if not _SHAPE_LIKE.fullmatch(written):
            raise skip(text)
        shape = parse_shape(tidy_shape(written) if request.tool == "prose" else written)
        if shape is None:
            meant = parse_shape(
                re.sub(r"(?<![0-9])0+(?=[1-9])", "", tidy_shape(re.sub("[*,]", "x", written)))
            )
            fix = f"; write {format_shape(meant)}" if meant else ""
            raise problem(
                text, "unknown-shape", f"{written} is malformed: {MESSAGES['malformed']}{fix}"
            )
        if not (refusal := family.refusal(shape)):
            return shape
        near = near_shape(family, shape)
        # libtpu builds a slice in any axis order, and people describe one in any.
        if request.tool in ("jax", "prose") and near and is_reordering(near[0], shape):
            return near[0]
        raise problem(
            text,
            "unknown-shape",
            f"{family.id} has no shape {written}: {refusal.message}; the nearest is "
            f"{' or '.join(map(format_shape, near))}",
        )
