"""Results go to standard output; warnings and progress go to standard error."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from topocat.outputs.printing import printable


def say(*lines: str) -> None:
    for line in lines:
        print(printable(line))


def tell(line: str) -> None:
    print(printable(line), file=sys.stderr)


def emit(content: bytes, out: Path | None) -> None:
    if out is None or str(out) == "-":
        sys.stdout.flush()
        sys.stdout.buffer.write(content)
    else:
        from topocat.outputs.atomic import write_file  # Lookups need not import tempfile.

        write_file(out, content)


def aligned(rows: Iterable[Sequence[str]]) -> list[str]:
    """Rows as indented columns."""
    rows = list(rows)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  "
        + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    ]


def show_progress(done: int, total: int) -> None:
    if sys.stderr.isatty() and (done % 25 == 0 or done == total):
        line = "" if done == total else f"Writing page {done:,} of {total:,}"
        print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)
