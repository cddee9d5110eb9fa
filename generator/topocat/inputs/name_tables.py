"""Reads what `diff` and `audit` compare: an exported catalog, or a table of names and shapes."""

import csv
import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from topocat import limits
from topocat.core.shapes import tidy_shape
from topocat.errors import Fault, InputError
from topocat.inputs.files import read_text
from topocat.inputs.typed import shown
from topocat.inputs.yaml_nodes import Document

_NAME_HEADINGS = ("name", "accelerator_type")
_SHAPE_HEADINGS = ("shape", "topology")


class Entry(NamedTuple):
    """`shapes` is every shape of the name, where the table tells."""

    name: str
    shape: str
    line: int | None = None
    shapes: tuple[str, ...] | None = None


class _ExportedName(msgspec.Struct):
    name: str
    default: str
    shapes: tuple[str, ...]


class _ExportedTopology(msgspec.Struct):
    id: str


class _Export(msgspec.Struct):
    schema_version: str
    names: list[_ExportedName]
    gpu_names: list[_ExportedName] = []
    topologies: list[_ExportedTopology] = []
    gpu_topologies: list[_ExportedTopology] = []


class NameTable(NamedTuple):
    """`topologies` holds the ids of all shapes, or is None for a table of names alone."""

    entries: dict[str, Entry]
    topologies: set[str] | None


def read_name_table(path: Path) -> NameTable:
    text = read_text(path, limits.CATALOG_FILE_BYTES)
    if text.lstrip().startswith("{") and '"schema_version"' in text:
        return _exported(path, text)
    if len(text) > limits.FILE_BYTES:
        raise InputError.at(path, f"is over the file size limit of {limits.FILE_BYTES:,} bytes")
    is_mapping = path.suffix.lower() in (".json", ".yaml", ".yml") or (
        path.suffix.lower() not in (".csv", ".tsv") and re.search(r"(?m)^ *(?:\{|[\w-]+: )", text)
    )
    return _table(path, list(_mapping(path, text) if is_mapping else _rows(path, text)))


def _table(path: Path, found: list[Entry]) -> NameTable:
    entries: dict[str, Entry] = {}
    faults = []
    for entry in found:
        entry = entry._replace(name=entry.name.strip().lower(), shape=tidy_shape(entry.shape))
        first = entries.setdefault(entry.name, entry)
        if not entry.name or not entry.shape:
            faults.append(
                Fault(
                    str(path), entry.line, f"has no {'shape' if entry.name else 'name'}", entry.name
                )
            )
        elif first.shape != entry.shape:
            faults.append(
                Fault(
                    str(path),
                    entry.line,
                    f"is {entry.shape} here, and {first.shape} on line {first.line}",
                    entry.name,
                )
            )
    if faults or not entries:
        raise InputError(*faults or [Fault(str(path), None, "holds no names")])
    if any(entry.shapes is None for entry in entries.values()):
        return NameTable(entries, None)
    ids = {
        f"{e.name.rpartition('-')[0]}-{shape}" for e in entries.values() for shape in e.shapes or ()
    }
    return NameTable(entries, ids)


def _exported(path: Path, text: str) -> NameTable:
    try:
        export = msgspec.convert(json.loads(text), _Export)
    except json.JSONDecodeError as error:
        raise InputError.at(path, f"is not valid JSON: {error.msg}", error.lineno) from None
    except RecursionError:
        raise InputError.at(path, limits.TOO_DEEP) from None
    except ValueError as error:
        raise InputError.at(path, f"is not an exported catalog: {error}") from None
    if export.schema_version.partition(".")[0] != "1":
        raise InputError.at(
            path, f"has schema version {export.schema_version}; this topocat reads 1"
        )
    table = _table(
        path, [Entry(n.name, n.default, None, n.shapes) for n in export.names + export.gpu_names]
    )
    listed = {topology.id.lower() for topology in export.topologies + export.gpu_topologies}
    return table._replace(topologies=listed or table.topologies)


def _mapping(path: Path, text: str) -> Iterator[Entry]:
    # JSON is YAML, but for tabs; reading it as YAML gives lines and finds repeated names.
    document = Document(path, text.replace("\t", " ") if text.lstrip().startswith("{") else text)
    data: Any = document.data
    if not isinstance(data, dict):
        raise InputError.at(
            path, f"expected a mapping from names to shapes, found {shown(data)}", 1
        )
    trail = ("names",) if isinstance(data.get("names"), dict) else ()
    for name, value in (data["names"] if trail else data).items():
        shape = value.get("shape") or value.get("topology") if isinstance(value, dict) else value
        if isinstance(shape, str):
            yield Entry(name, shape, document.line((*trail, name)))
        else:
            document.report((*trail, name), f"expected a shape, found {shown(value)}")
    if document.faults:
        raise InputError(*document.faults)


def _rows(path: Path, text: str) -> Iterator[Entry]:
    """The header is the first row that has both columns, under any of the usual separators."""
    for delimiter in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
        try:
            for row in reader:
                headings = ["_".join(cell.lower().split()) for cell in row]
                name, shape = (
                    next((h for h in known if h in headings), None)
                    for known in (_NAME_HEADINGS, _SHAPE_HEADINGS)
                )
                if name and shape:
                    if repeated := [h for h in (name, shape) if headings.count(h) > 1]:
                        raise InputError.at(path, f"has two {repeated[0]} columns", reader.line_num)
                    rows = (
                        (reader.line_num, dict(zip(headings, map(str.strip, cells), strict=False)))
                        for cells in reader
                    )
                    yield from _entries(
                        [(line, cells) for line, cells in rows if any(cells.values())], name, shape
                    )
                    return
        except csv.Error as error:
            raise InputError.at(path, f"is not valid CSV: {error}", reader.line_num) from None
    raise InputError.at(path, "has no header row with a name column and a shape column", 1)


def _entries(rows: list[tuple[int, dict[str, str]]], name: str, shape: str) -> Iterator[Entry]:
    """Our own CSV of topologies has a row for each shape, and marks the default."""
    siblings: dict[str, list[str]] = {}
    for _, cells in rows:
        siblings.setdefault(cells.get(name, ""), []).append(cells.get(shape, ""))
    for line, cells in rows:
        entry = Entry(cells.get(name, ""), cells.get(shape, ""), line)
        if "is_default" not in cells:
            yield entry._replace(
                shapes=tuple(map(tidy_shape, cells["shapes"].split()))
                if "shapes" in cells
                else None
            )
        elif cells["is_default"].lower() == "true":
            yield entry._replace(shapes=tuple(map(tidy_shape, siblings[entry.name])))
