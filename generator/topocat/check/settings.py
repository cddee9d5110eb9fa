"""`[tool.topocat]` in pyproject.toml."""

import os
import tomllib
from functools import cached_property
from pathlib import Path

import msgspec
from pathspec import GitIgnoreSpec

from topocat.check.rules import RULES
from topocat.check.rules.subject import Naming
from topocat.errors import InputError
from topocat.inputs.files import read_text


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    exclude: list[str] = []
    disable: list[str] = []
    naming: Naming = "tensorcores"


class Settings:
    def __init__(self, file: Path | None) -> None:
        self._folder = Path(os.path.realpath(file)).parent if file else Path.cwd()
        table = _read_table(file) if file else _Table()
        self._patterns = table.exclude
        self.disabled = set(table.disable)
        self.naming = table.naming

    @classmethod
    def nearest_file(cls, path: Path) -> Path | None:
        """The closest pyproject.toml that has our table, within the repository."""
        real = Path(os.path.realpath(path))
        for folder in (real, *real.parents):
            file = folder / "pyproject.toml"
            if file.is_file() and "topocat" in read_text(file, errors="replace"):
                return file
            if (folder / ".git").exists():
                break
        return None

    def excludes(self, absolute: str, *, is_folder: bool = False) -> bool:
        prefix = f"{self._folder}/"
        if not self._patterns or not absolute.startswith(prefix):
            return False
        return self._exclude.match_file(absolute.removeprefix(prefix) + "/" * is_folder)

    @cached_property
    def _exclude(self) -> GitIgnoreSpec:
        return ignore_rules(self._patterns)


def ignore_rules(lines: list[str]) -> GitIgnoreSpec:
    """Like git, passes over a pattern that is not valid."""

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_valid, lines))


def _read_table(file: Path) -> _Table:
    text = read_text(file)
    header = next((n for n, line in enumerate(text.split("\n"), 1) if "tool.topocat" in line), None)
    try:
        tools = msgspec.convert(tomllib.loads(text).get("tool", {}), dict)
        table = msgspec.convert(tools.get("topocat", {}), _Table)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError.at(file, f"is not valid TOML: {error}") from None
    except msgspec.ValidationError as error:
        raise InputError.at(file, f"[tool.topocat]: {error}", header) from None
    if unknown := sorted(set(table.disable) - set(RULES)):
        raise InputError.at(
            file,
            f"[tool.topocat]: no rule is called {unknown[0]}; there are {', '.join(RULES)}",
            header,
        )
    return table
