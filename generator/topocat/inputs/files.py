"""Opens input files, within the size limit."""

import io
import sys
from pathlib import Path

from topocat import limits
from topocat.errors import InputError

STANDARD_INPUT = "-"


def read_bytes(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    try:
        if str(path) == STANDARD_INPUT:
            data = sys.stdin.buffer.read(limit + 1)
        else:
            with path.open("rb") as file:
                data = file.read(limit + 1)
    except OSError as error:
        raise InputError.at(path, f"cannot be read: {error.strerror}") from None
    if len(data) > limit:
        raise InputError.at(path, f"is over the file size limit of {limit:,} bytes")
    return data


def read_text(path: Path, limit: int = limits.FILE_BYTES, errors: str = "strict") -> str:
    data = read_bytes(path, limit)
    advice = "is not UTF-8 text; save it as UTF-8"
    try:
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors=errors).read()
    except UnicodeDecodeError as error:
        raise InputError.at(path, advice, data.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text:
        raise InputError.at(path, advice)
    return text
