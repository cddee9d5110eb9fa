"""The site as a MkDocs project: built, served, or written out plain."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml

from topocat.core.catalog import Catalog
from topocat.errors import InputError
from topocat.resources import resource
from topocat.site.pages import site_files

# Material warns of MkDocs 2 on import, and topocat pins MkDocs 1.
os.environ.setdefault("NO_MKDOCS_2_WARNING", "1")


def build_site(
    out: Path, families: Path | None, slurm: Path | None, on_progress: Callable[[int, int], None]
) -> None:
    from mkdocs.commands.build import build
    from mkdocs.config import load_config
    from mkdocs.exceptions import Abort

    config = load_config(**_options(families, slurm), site_dir=str(out), strict=True)
    config.plugins["topocat"].on_progress = on_progress  # type: ignore[attr-defined]
    try:
        build(config)
    except Abort as abort:
        raise InputError.at(resource("mkdocs.yml"), abort.message) from None


def serve_site(port: int, families: Path | None, slurm: Path | None) -> None:
    from mkdocs.commands.serve import serve

    serve(**_options(families, slurm), dev_addr=f"127.0.0.1:{port}")


def write_project(folder: Path, catalog: Catalog) -> None:
    """A project that needs no plugin of ours, as Zensical drops the pages that plugins make."""
    shutil.copytree(resource("site_src"), folder / "docs", copy_function=shutil.copyfile)
    shutil.copytree(
        resource("templates") / "theme", folder / "overrides", copy_function=shutil.copyfile
    )
    for path, content in site_files(catalog):
        (folder / "docs" / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / "docs" / path).write_bytes(content)
    config = _settings()
    config |= {"docs_dir": "docs", "plugins": ["search"]}
    config["theme"]["custom_dir"] = "overrides"
    (folder / "mkdocs.yml").write_text(yaml.safe_dump(config, sort_keys=False), encoding="utf-8")


def _settings() -> dict[str, Any]:
    from mkdocs.utils.yaml import yaml_load

    with resource("mkdocs.yml").open("rb") as file:
        return {key: value for key, value in yaml_load(file).items() if value}


def _options(families: Path | None, slurm: Path | None) -> dict[str, Any]:
    paths = {"families": families, "slurm": slurm}
    ours = {option: str(path.resolve()) for option, path in paths.items() if path}
    return {"config_file": str(resource("mkdocs.yml")), "plugins": ["search", {"topocat": ours}]}
