"""Chooses a reader by a file's name. A parser is imported only when a file needs it."""

import re
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from topocat.check.model import Reading
from topocat.check.readers import triggers
from topocat.check.text import Text


class Format(NamedTuple):
    module: str
    function: str
    trigger: triggers.Trigger

    def read(self, text: Text) -> Reading:
        if self.trigger.occurs_in(text.value):
            module = import_module(f"topocat.check.readers.{self.module}")
            yield from getattr(module, self.function)(text)


MARKDOWN = Format("markdown", "read_markdown", triggers.DOCUMENTS)
SHELL = Format("shell", "read_shell", triggers.SCRIPTS)
YAML = Format("yaml_files", "read_yaml", triggers.SCRIPTS)
TERRAFORM = Format("terraform", "read_terraform", triggers.TERRAFORM)
PYTHON = Format("python", "read_python", triggers.PYTHON)
NOTEBOOK = Format("notebook", "read_notebook", triggers.DOCUMENTS)

_BY_SUFFIX = {
    **dict.fromkeys((".md", ".markdown", ".mdx"), MARKDOWN),
    **dict.fromkeys((".sh", ".bash", ".zsh", ".sbatch", ".slurm"), SHELL),
    **dict.fromkeys((".yaml", ".yml"), YAML),
    **dict.fromkeys((".tf", ".tfvars", ".tofu"), TERRAFORM),
    ".py": PYTHON,
    ".ipynb": NOTEBOOK,
}
_TEMPLATE_SUFFIXES = (".j2", ".jinja", ".tftpl", ".tpl", ".tmpl", ".template")


def format_by_name(name: str) -> Format | None:
    path = PurePath(name.lower())
    return _BY_SUFFIX.get(
        (PurePath(path.stem) if path.suffix in _TEMPLATE_SUFFIXES else path).suffix
    )


def may_be_readable(name: str) -> bool:
    return "." not in name or format_by_name(name) is not None


def format_by_content(text: str, *, is_named: bool) -> Format | None:
    """For text whose name says nothing. Unless the user named it, it needs a shebang."""
    if shebang := re.match(r"#!.*\b(?:(python)[0-9.]*|(?:ba|z|k|da)?sh)\b", text):
        return PYTHON if shebang[1] else SHELL
    if not is_named:
        return None
    if re.match(r'\s*\{.*"cells"\s*:', text, re.DOTALL):
        return NOTEBOOK
    signs = {
        MARKDOWN: r"(?m)^ *(?:```|~~~|\|.*\|)",
        TERRAFORM: r'(?m)^(?:resource "|locals \{)',
        PYTHON: r"(?m)^(?:import \w|from [\w.]+ import )|get_topology_desc\(",
        YAML: r"(?m)^ *(?:apiVersion|nodeSelector|resources|tpu_types|compile_topology):",
        SHELL: r"(?m)^[ \t]*(?:#SBATCH|(?:gcloud|xpk|sbatch|srun|salloc|python3?) )",
    }
    return next((kind for kind, sign in signs.items() if re.search(sign, text)), MARKDOWN)
