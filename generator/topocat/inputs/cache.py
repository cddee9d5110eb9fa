"""Keeps the parsed built-in data between runs, as parsing it is a third of a lookup's time.

An entry holds the very bytes that it was parsed from, so it can never be stale.
"""

import os
import zlib
from contextlib import suppress
from pathlib import Path

import msgspec

from topocat.core import specs
from topocat.core.specs import GpuSpec, Source, ToolSpec, TpuSpec
from topocat.resources import DATA


class BuiltIn(msgspec.Struct):
    """Specs that passed every check. Families are by the path of their file."""

    sources: dict[str, Source]
    tools: list[ToolSpec]
    tpus: dict[str, TpuSpec]
    gpus: dict[str, GpuSpec]


class _Entry(msgspec.Struct):
    inputs: dict[str, bytes]
    built_in: BuiltIn


class Cache:
    """Any failure to read or write it only makes a run slower."""

    def __init__(self) -> None:
        home = os.environ.get("XDG_CACHE_HOME") or Path(os.environ.get("HOME", ""), ".cache")
        self._path = Path(home, "topocat", f"{zlib.crc32(bytes(DATA)):08x}.msgpack")
        self._inputs: dict[str, bytes] = {}
        with suppress(OSError):
            files = [Path(specs.__file__), *(path for path in DATA.rglob("*") if path.suffix)]
            self._inputs = {str(path): path.read_bytes() for path in files}

    def read(self) -> BuiltIn | None:
        with suppress(OSError, msgspec.MsgspecError, UnicodeError):
            entry = msgspec.msgpack.decode(self._path.read_bytes(), type=_Entry)
            if entry.inputs == self._inputs:
                return entry.built_in
        return None

    def write(self, built_in: BuiltIn) -> None:
        with suppress(OSError, UnicodeError):
            if self._inputs and self._path.is_absolute():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                draft = self._path.with_suffix(f".{os.getpid()}")
                draft.write_bytes(msgspec.msgpack.encode(_Entry(self._inputs, built_in)))
                draft.replace(self._path)
