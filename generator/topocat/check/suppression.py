"""Comments that silence findings: `topocat: ignore`, in any comment syntax."""

import re

_COMMENT = re.compile(
    r"topocat: ?ignore(-next-line|-file|-start|-end)?(?:\[([\w, -]*)\])?(?![\w-]*\w)"
)


class Suppressions:
    def __init__(self, text: str) -> None:
        self._spans: list[tuple[range, list[str]]] = []
        lines = text.split("\n") if "topocat:" in text else []
        started: tuple[int, list[str]] | None = None
        for number, line in enumerate(lines, 1):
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
