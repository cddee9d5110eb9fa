"""Ends the judging of a request early."""

import re

from topocat.check.model import Problem, Skip
from topocat.check.text import Text

UNRESOLVED = "a placeholder, a template or an unresolved variable"


class StopError(Exception):
    """Holds the one thing to say of the request; None if it is not about TPUs."""

    def __init__(self, verdict: Problem | Skip | None) -> None:
        self.verdict = verdict


def problem(text: Text, rule: str, message: str) -> StopError:
    return StopError(Problem(text.offset, rule, message))


def skip(text: Text, reason: str = UNRESOLVED) -> StopError:
    return StopError(Skip(text.offset, UNRESOLVED if is_placeholder(text) else reason))


def is_placeholder(text: Text) -> bool:
    is_plain = re.fullmatch(r"[\w.:×* ,-]+", text.value) and "..." not in text.value
    return not is_plain or not re.search("[0-9]", text.value)
