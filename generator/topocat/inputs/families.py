"""Reads family files, and the data that ships with topocat."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from topocat.core.gpu import GpuFamily
from topocat.core.specs import Announced, FamilySpec, GpuSpec, Source, ToolSpec, TpuSpec
from topocat.core.spellings import AnyFamily, spellings_of
from topocat.core.tpu import TpuFamily
from topocat.errors import Fault, InputError
from topocat.inputs import consistency
from topocat.inputs.typed import convert
from topocat.inputs.yaml_nodes import Document
from topocat.resources import DATA

T = TypeVar("T")


def read_sources() -> dict[str, Source]:
    return _read(DATA / "sources.yaml", dict[str, Source])


def read_announced() -> tuple[Announced, ...]:
    return _read(DATA / "announced.yaml", tuple[Announced, ...])


def read_tools() -> list[ToolSpec]:
    tools = (_read(path, ToolSpec) for path in _yaml_files(DATA / "tools"))
    return sorted(tools, key=lambda tool: tool.id)


def read_families(
    extra: Path | None, tools: Sequence[ToolSpec], sources: Mapping[str, Source]
) -> list[AnyFamily]:
    """The built-in families, with those in `extra` added or put in their place."""
    faults: list[Fault] = []
    documents: list[Document] = []
    families: dict[str, tuple[AnyFamily, Document]] = {}
    for folder in filter(None, (DATA / "families", extra)):
        paths_by_id: dict[str, Path] = {}
        for path in _yaml_files(folder):
            try:
                document = Document(path)
            except InputError as error:
                faults += error.faults
                continue
            documents.append(document)
            family_id = document.data.get("id") if isinstance(document.data, dict) else None
            family = _family(document, tools, sources)
            if isinstance(family_id, str) and paths_by_id.setdefault(family_id, path) != path:
                document.report(("id",), f"{family_id} is also the id in {paths_by_id[family_id]}")
            elif family:
                families.pop(family.id, None)  # A clash is then blamed on the user's file.
                families[family.id] = family, document
    _report_shared_spellings(list(families.values()))
    faults += [fault for document in documents for fault in document.faults]
    if faults:
        raise InputError(*sorted(faults, key=lambda fault: (fault.path, fault.line or 0)))
    return [family for family, _ in families.values()]


def _family(
    document: Document, tools: Sequence[ToolSpec], sources: Mapping[str, Source]
) -> AnyFamily | None:
    is_gpu = isinstance(document.data, dict) and document.data.get("kind") == "gpu"
    spec: FamilySpec | None = convert(document, GpuSpec) if is_gpu else convert(document, TpuSpec)
    if spec is None:
        return None
    rule_faults = list(consistency.rule_faults(spec))
    for trail, message in (*rule_faults, *consistency.source_faults(spec, sources)):
        document.report(trail, message)
    if isinstance(spec, GpuSpec):
        return None if rule_faults else GpuFamily(spec, tools, document.path)
    family = TpuFamily(spec, tools, document.path)
    lost_its_fabric = "fabric" in document.data and spec.fabric is None and document.faults
    if not rule_faults and not lost_its_fabric:
        for trail, message in consistency.shape_faults(family):
            document.report(trail, message)
    return family


def _report_shared_spellings(families: list[tuple[AnyFamily, Document]]) -> None:
    owners: dict[str, AnyFamily] = {}
    for family, document in families:
        for text, spelling in spellings_of(family).items():
            if (owner := owners.setdefault(text, family)) is not family:
                field = "spellings" if spelling.kind == "family" else "vms"
                document.report((field,), f"{text} is already a spelling of {owner.id}")


def _yaml_files(folder: Path) -> list[Path]:
    try:
        paths = sorted(p for p in folder.iterdir() if not p.name.startswith("."))
    except OSError as error:
        raise InputError.at(folder, f"cannot be read as a folder: {error.strerror}") from None
    if not (found := [path for path in paths if path.suffix.lower() in (".yaml", ".yml")]):
        raise InputError.at(folder, "holds no .yaml file")
    return found


def _read(path: Path, kind: type[T]) -> T:
    document = Document(path)
    value = convert(document, kind)
    if value is None or document.faults:
        raise InputError(*document.faults)
    return value
