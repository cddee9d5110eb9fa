"""Replaces a file or folder whole, so that a failure leaves the previous one."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from topocat.errors import InputError

MARKER = ".topocat"
_MARKER_TEXT = "topocat made this folder, and replaces all of it on the next run.\n"


def write_file(path: Path, content: bytes) -> None:
    with _reporting_failure(path):
        if path.exists() and not path.is_file():  # A pipe or a device cannot be swapped.
            path.write_bytes(content)
            return
        target = Path(os.path.realpath(path))
        with _workspace(target) as work:
            (work / "new").write_bytes(content)
            if target.exists():
                shutil.copymode(target, work / "new")
            (work / "new").replace(target)


@contextmanager
def replacing_folder(path: Path) -> Iterator[Path]:
    """Yields an empty folder, which takes the place of `path` if the block succeeds."""
    with _reporting_failure(path):
        target = Path(os.path.realpath(path))
        _require_ours(path, target)
        with _workspace(target) as work:
            new, old = work / "new", work / "old"
            new.mkdir()
            yield new
            mark(new)
            _require_ours(path, target)
            try:
                if target.exists():
                    target.rename(old)
                new.rename(target)
            finally:
                if old.exists() and not target.exists():
                    old.rename(target)


def mark(folder: Path) -> None:
    (folder / MARKER).write_text(_MARKER_TEXT)


def _require_ours(path: Path, target: Path) -> None:
    if Path.cwd().is_relative_to(target):
        raise InputError.at(path, "holds the current folder; name a new folder inside it")
    if not target.exists():
        return
    if not target.is_dir():
        raise InputError.at(path, "is a file, not a folder")
    if any(target.iterdir()) and not (target / MARKER).is_file():
        raise InputError.at(
            path, "holds files that topocat did not make; name a new or empty folder"
        )
    if (target / ".git").exists():
        raise InputError.at(
            path, "holds a git repository, which would be lost; name another folder"
        )


@contextmanager
def _workspace(target: Path) -> Iterator[Path]:
    """Beside the target, because a rename is atomic only within one file system."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".topocat-", dir=target.parent) as work:
        yield Path(work)


@contextmanager
def _reporting_failure(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError.at(path, f"cannot be written: {error.strerror or error}") from None
