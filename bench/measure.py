"""Times whole processes. Rivals take turns, so that a busy machine slows them alike."""

import os
import subprocess
import time
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

Command = Sequence[str | os.PathLike[str]]


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def _once(command: Command, statuses: Sequence[int]) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in statuses:
        raise subprocess.CalledProcessError(process.returncode, command)
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1000)


def side_by_side(*commands: Command, rounds: int, statuses: Sequence[int] = (0,)) -> list[Cost]:
    """Each command's median cost."""
    runs = [[_once(command, statuses) for command in commands] for _ in range(rounds)]
    return [
        Cost(median(c.seconds for c in costs), median(c.megabytes for c in costs))
        for costs in zip(*runs, strict=True)
    ]
