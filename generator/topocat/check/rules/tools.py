"""What each tool takes: its spelling, its shapes, and the names that leave the shape open."""

from topocat.check.model import Problem, Request, Skip, Verdicts
from topocat.check.rules.subject import Subject
from topocat.check.text import Text
from topocat.core.tools import ToolView
from topocat.outputs.collisions import distinct_shapes
from topocat.outputs.wording import counted


def judge_spelling(request: Request, subject: Subject) -> Verdicts:
    view, written = subject.family.tools.get(request.tool), subject.prefix
    if written is None:
        return
    if request.tool in ("gcloud", "terraform"):
        yield from _cloud_api_spelling(request, subject, written)
    elif request.tool == "jax":
        yield from _jax_spelling(subject, written)
    # A Slurm cluster names its types as it likes.
    elif view and view.knows_family and request.name and written.value != f"{view.prefix}-":
        right = f"{view.prefix}-{request.name.value.removeprefix(written.value)}"
        yield _misspelt(view.tool.title, written, right)


def _misspelt(title: str, written: Text, right: str) -> Problem:
    message = f"{title} does not take the spelling {written.value.rstrip('-')}; write {right}"
    return Problem(written.offset, "tool-spelling", message)


def _cloud_api_spelling(request: Request, subject: Subject, written: Text) -> Verdicts:
    family, api, word = subject.family, subject.family.spec.api, written.value
    if api is None:
        if word.rstrip("-") in family.spec.disputed_api_prefixes:
            yield Skip(written.offset, "sources differ on whether the Cloud TPU API takes this")
        elif family.gke_labels:
            message = f"the Cloud TPU API does not serve {family.id}; use GKE"
            yield Problem(written.offset, "tool-refuses", message)
    elif request.name is None:
        # gcloud takes its choices in any letter case, and either spelling may be among them.
        rights = [api.enum] if request.tool == "terraform" else [api.prefix, api.enum]
        if word.lower().replace("-", "_") not in map(str.lower, rights):
            yield _misspelt("the Cloud TPU API", written, rights[0])
    elif not subject.is_by_name:
        fix = f"for a shape give the type {api.prefix} and the topology {subject.readings[0].shape}"
        yield Problem(written.offset, "tool-spelling", f"an accelerator type takes a count; {fix}")
    elif word != f"{api.prefix}-":
        right = f"{api.prefix}-{request.name.value.removeprefix(word)}"
        yield _misspelt("the Cloud TPU API", written, right)


def _jax_spelling(subject: Subject, written: Text) -> Verdicts:
    """libtpu takes a device kind, with or without its leading TPU, then a colon and a shape."""
    jax = subject.family.spec.jax
    kinds = [kind.lower().removeprefix("tpu ") for kind in jax.device_kinds]
    if not jax.prefix:
        return
    word, right = written.value[:-1], f"{jax.prefix}:{subject.readings[0].shape}"
    if subject.is_by_name or not written.value.endswith(":"):
        yield Problem(written.offset, "tool-spelling", f"libtpu takes KIND:SHAPE; write {right}")
    elif word.lower() not in kinds and not word.lower().startswith("tpu"):
        yield _misspelt("libtpu", written.rewritten(word), right)


def judge_acceptance(request: Request, subject: Subject) -> Verdicts:
    view = subject.family.tools.get(request.tool)
    if view is None or not subject.readings:
        return
    topology, place = subject.readings[0], request.name or request.shape or request.parts()[0]
    title, asked = view.tool.title, place.value
    if view.tool.follows_fabric and not view.knows_family:
        return
    if not subject.is_by_name and not view.takes_shapes and view.knows_family:
        yield Problem(
            place.offset,
            "tool-spelling",
            f"{title} takes a name, not a shape; write {view.prefix}-{topology.tensorcores}",
        )
    elif subject.is_by_name and view.pick(topology.chips) is None:
        yield Problem(
            place.offset,
            "tool-refuses",
            f"{title} {view.tool.version} lacks {asked}{_nearest(view, subject)}",
        )
    elif not subject.is_by_name and (refusal := view.refusal(topology.axes)):
        yield Problem(
            place.offset,
            "tool-refuses",
            f"{title} {view.tool.version} refuses {asked}: "
            f"{refusal.message}{_nearest(view, subject)}",
        )


def judge_ambiguity(request: Request, subject: Subject) -> Verdicts:
    if not (request.name and subject.is_by_name and len(subject.readings) == 1) or request.shape:
        return
    name = subject.family.name(subject.readings[0].chips)
    if "shape" not in name.collisions or not request.launches:
        return
    message = (
        f"{request.name.value} ({counted(name.chips, 'chip')}) may be "
        f"{' or '.join(distinct_shapes(name))}, and no shape is pinned"
    )
    view, api = subject.family.tools.get(request.tool), subject.family.spec.api
    if view and (picked := name.resolves.get(request.tool)):
        message += (
            f"; {view.tool.title} picks {picked}. Write {view.prefix}-{name.default} to pin the "
            "default"
        )
    elif api and request.tool == "gcloud":
        message += f". Write --type={api.prefix} --topology={name.default} to pin the default"
    elif api and request.tool == "terraform":
        message += f". Give accelerator_config the type {api.enum} and the topology {name.default}"
    else:
        return  # A tool that cannot pin a shape leaves nothing to fix.
    yield Problem(request.name.offset, "ambiguous-name", message)


def _nearest(view: ToolView, subject: Subject) -> str:
    chips = subject.readings[0].chips
    taken = [t for t in subject.family.topologies if view.tool.id in t.accepted_by]
    if not taken:
        return f"; it does not know {subject.family.id}"
    nearest = min(taken, key=lambda t: (abs(t.chips - chips), not t.is_default))
    amount = nearest.shape if view.takes_shapes else nearest.tensorcores
    spelled = f"{view.prefix}{'=' if view.tool.follows_fabric else '-'}{amount}"
    return f"; the nearest that it has is {spelled}, of {counted(nearest.chips, 'chip')}"
