"""Works out which topology a request means, or why it means none."""

import re
from typing import Literal, NamedTuple

from topocat.check.model import Request
from topocat.check.rules.families import UNKNOWN_FAMILY, family_of, spelled
from topocat.check.rules.stop import StopError, is_placeholder, problem, skip
from topocat.check.text import Text
from topocat.core.answers import MESSAGES
from topocat.core.catalog import Catalog
from topocat.core.records import Topology
from topocat.core.shapes import format_shape, is_reordering, parse_shape, tidy_shape
from topocat.core.specs import Machine
from topocat.core.suggest import near_shape, near_size
from topocat.core.tpu import TpuFamily
from topocat.outputs.wording import counted

Naming = Literal["tensorcores", "chips", "either"]

_TWIST = "(?:_twisted|_untwisted)?"
_NAME = re.compile(rf"([\w-]+?)[-:](?P<amount>[0-9]{{1,10}}(?:[xX×][0-9]{{1,10}}){{0,3}}){_TWIST}")
_SHAPE_LIKE = re.compile(rf"([0-9]+(?: ?[xX×*,] ?[0-9]+)+){_TWIST}")


class Subject(NamedTuple):
    """`readings` has a topology for each thing that the request may mean: none without a size."""

    family: TpuFamily
    readings: list[Topology]
    prefix: Text | None = None
    is_by_name: bool = False
    machine: Machine | None = None


def identify(catalog: Catalog, request: Request, naming: Naming) -> Subject:
    if request.name:
        return _by_name(catalog, request, request.name, naming)
    family = family_of(catalog, request)
    named = request.machine.value if request.machine else ""
    machine = next((machine for machine in family.machines if machine.type == named), None)
    if (
        request.shape
        and (name := _NAME.fullmatch(request.shape.value))
        and spelled(catalog, name[1])
    ):
        message = f"{name[0]} is a name, and this field takes a shape"
        meant = catalog.resolve(name[0]).default
        fix = f"; write {catalog.topology(meant).shape}" if meant else ""
        raise problem(request.shape, "unknown-shape", message + fix)
    readings = [_by_shape(request, family, request.shape)] if request.shape else []
    return Subject(family, readings, request.family, machine=machine)


def _by_name(catalog: Catalog, request: Request, text: Text, naming: Naming) -> Subject:
    if is_placeholder(text):
        raise skip(text)
    if request.tool == "gcloud" and (family := spelled(catalog, text.value)):
        example = f"{text.value}-{family.chips_per_vm * family.cores_per_chip}"
        message = f"{text.value} is a family; a name also has a size, as in {example}"
        raise problem(text, "unknown-name", message)
    name = _NAME.fullmatch(text.value)
    if not name or not (family := spelled(catalog, name[1])):
        may_be_tpu = re.match("(?i)tpu|v[0-9]", text.value) and request.tool != "prose"
        raise skip(text, UNKNOWN_FAMILY) if may_be_tpu else StopError(None)
    prefix, amount = text.cut(0, name.start("amount")), text.group(name, "amount")
    # The place to change is the name, unless its size comes from a variable of its own.
    if amount.offset == text.offset + len(prefix.value):
        amount = Text.at(amount.value, text.offset)
    if not amount.value.isdecimal():
        return Subject(family, [_by_shape(request, family, amount)], prefix)
    naming = _naming_of(request, family, int(amount.value), naming)
    return Subject(family, _by_count(family, prefix, amount, naming), prefix, is_by_name=True)


def _naming_of(request: Request, family: TpuFamily, count: int, in_prose: Naming) -> Naming:
    if request.tool == "prose":
        return in_prose
    # SkyPilot counts chips on Kubernetes, and may go there unless the task names a cloud.
    on_gke = family.tools.get(f"{request.tool}-gke")
    return "either" if on_gke and not request.launches and on_gke.pick(count) else "tensorcores"


def _by_count(family: TpuFamily, prefix: Text, amount: Text, naming: Naming) -> list[Topology]:
    count, stem = int(amount.value), prefix.value
    per_chip = 1 if naming == "chips" else family.cores_per_chip
    meanings = [count / per_chip, count] if naming == "either" else [count / per_chip]
    if sizes := [int(n) for n in meanings if n % 1 == 0 and family.shapes_of_size(int(n))]:
        return [family.topology(family.default_shape(size)) for size in sizes]
    near = map(family.topology, near_size(family, meanings[0]))
    size = counted(count, "chip" if per_chip == 1 else "TensorCore")
    message = (
        f"{stem}{count} does not exist: {family.id} has no slice of {size}; "
        f"the nearest is {' or '.join(f'{stem}{t.chips * per_chip}' for t in near)}"
    )
    if per_chip > 1 and family.shapes_of_size(count):
        message += f". Names count TensorCores, so {count} chips is {stem}{count * per_chip}"
    raise problem(amount, "unknown-name", message)


def _by_shape(request: Request, family: TpuFamily, text: Text) -> Topology:
    if not (found := _SHAPE_LIKE.fullmatch(text.value)):
        raise skip(text, "not a shape")
    written = found[1]
    shape = parse_shape(tidy_shape(written) if request.tool == "prose" else written)
    if shape is None:
        meant = parse_shape("x".join(re.findall("0*([0-9]+)", written)))
        fix = f"; write {format_shape(meant)}" if meant else ""
        raise problem(
            text, "unknown-shape", f"{written} is malformed: {MESSAGES['malformed']}{fix}"
        )
    if not (refusal := family.refusal(shape)):
        return family.topology(shape)
    near = near_shape(family, shape)
    # libtpu builds a slice in any axis order, and people describe one in any.
    if request.tool in ("jax", "prose") and near and is_reordering(near[0], shape):
        return family.topology(near[0])
    nearest = " or ".join(map(format_shape, near))
    message = f"{family.id} has no shape {written}: {refusal.message}; the nearest is {nearest}"
    raise problem(text, "unknown-shape", message)
