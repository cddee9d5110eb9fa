"""Comments that silence findings: `topocat: ignore`, in any comment syntax."""

import re

from topocat.check.readers.denial import comment_calls_wrong

_COMMENT = re.compile(
    r"topocat: ?ignore(-next-line|-file|-start|-end)?(?:\[([\w, -]*)\])?(?![\w-]*\w)"
)


class Suppressions:
    def __init__(self, text: str) -> None:
        self._spans: list[tuple[range, list[str]]] = []
        self._lines = lines = text.split("\n")
        started: tuple[int, list[str]] | None = None
        for number, line in enumerate(lines if "topocat:" in text else (), 1):
            if not (comment := _COMMENT.search(line)):
                continue
            scope, rules = comment[1], (comment[2] or "").replace(",", " ").split()
            if scope == "-file":
                self._spans.append((range(len(lines) + 1), rules))
            elif scope == "-start":
                started = number, rules
            elif scope == "-end" and started:
                self._spans.append((range(started[0], number), started[1]))
                started = None
            elif scope != "-end":
                is_alone = not re.search(r"\w", line[: comment.start()])
                self._spans.append((_statement(lines, number + (bool(scope) or is_alone)), rules))

    def is_called_wrong(self, line: int) -> bool:
        """Whether a comment on or just above the line marks it as an example of a mistake."""
        statement = _statement(self._lines, line)
        above = self._lines[max(0, statement.start - 2) : statement.start - 1]
        own = self._lines[statement.start - 1 : statement.stop - 1]
        return comment_calls_wrong(above, own)

    def covers(self, line: int, rule: str) -> bool:
        return any(line in lines and (not rules or rule in rules) for lines, rules in self._spans)


def _statement(lines: list[str], number: int) -> range:
    """A line with those that backslashes join to it, where a shell allows no comment."""
    first = last = number
    while first > 1 and lines[first - 2].endswith("\\"):
        first -= 1
    while last < len(lines) and lines[last - 1].endswith("\\"):
        last += 1
    return range(first, last + 1)
