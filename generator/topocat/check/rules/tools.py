"""What each tool takes: its spelling, its shapes, and the names that leave the shape open."""

from topocat.check.model import Problem, Request, Skip, Verdicts
from topocat.check.rules.subject import Subject
from topocat.core.tools import ToolView
from topocat.outputs.collisions import distinct_shapes
from topocat.outputs.wording import counted


def judge_spelling(request: Request, subject: Subject) -> Verdicts:
    family, written = subject.family, subject.prefix
    view, api = family.tools.get(request.tool), family.spec.api
    if written is None or request.tool in ("prose", "slurm", "skypilot"):
        return
    word = written.value
    if request.tool in ("gcloud", "terraform"):
        if api is None:
            if word.rstrip("-") in family.spec.disputed_api_prefixes:
                yield Skip(written.offset, "sources differ on whether the Cloud TPU API takes this")
            elif family.gke_labels:
                yield Problem(
                    written.offset,
                    "tool-refuses",
                    f"the Cloud TPU API does not serve {family.id}; use GKE or Compute Engine",
                )
            return
        title, right = "the Cloud TPU API", f"{api.prefix}-"
        if request.name is None:
            right = api.enum if request.tool == "terraform" else api.prefix
            # gcloud takes its choices in any letter case, and has had the enum among them.
            is_right = word.lower().replace("-", "_") in (api.prefix.lower(), api.enum.lower())
            if is_right and (request.tool == "gcloud" or word.upper() == api.enum):
                return
        elif not subject.is_by_name:
            yield Problem(
                written.offset,
                "tool-spelling",
                f"an accelerator type takes a count; for a shape give the type {api.prefix} "
                f"and the topology {subject.readings[0].shape}",
            )
            return
    elif view and view.knows_family:
        title, right = view.tool.title, f"{view.prefix}-"
    else:
        return
    if word != right:
        whole = right + request.name.value[len(word) :] if request.name else right
        yield Problem(
            written.offset,
            "tool-spelling",
            f"{title} spells {family.id} as {right.rstrip('-')}; write {whole}",
        )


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
    return (
        f"; the nearest that it has is {view.prefix}{'=' if view.tool.follows_fabric else '-'}"
        f"{amount}"
    )
