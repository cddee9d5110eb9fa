"""Assembles a catalog from files. The readers are imported only when there is YAML to parse."""

from os import PathLike
from pathlib import Path

from topocat.core.catalog import Catalog
from topocat.core.gpu import GpuFamily
from topocat.core.spellings import AnyFamily
from topocat.core.tpu import TpuFamily
from topocat.inputs.cache import BuiltIn, Cache


def load(
    families: str | PathLike[str] | None = None, slurm: str | PathLike[str] | None = None
) -> Catalog:
    """The catalog. Raises InputError, with every fault, if a file is unusable.

    `families` is a folder of family files that add to or override the built-in ones.
    `slurm` is a cluster's tpu.yaml, whose types then replace them all.
    """
    catalog = _built_in() if families is None else _parsed(Path(families))
    if slurm is None:
        return catalog
    from topocat.inputs.cluster import read_cluster

    return read_cluster(Path(slurm), catalog)


def _built_in() -> Catalog:
    cache = Cache()
    if kept := cache.read():
        families: list[AnyFamily] = [
            TpuFamily(s, kept.tools, path) for path, s in kept.tpus.items()
        ]
        families += (GpuFamily(spec, kept.tools, path) for path, spec in kept.gpus.items())
        return Catalog(families, kept.tools, kept.sources)
    catalog = _parsed(None)
    tpus = {family.origin: family.spec for family in catalog.tpu_families}
    gpus = {family.origin: family.spec for family in catalog.gpu_families}
    cache.write(BuiltIn(dict(catalog.sources), list(catalog.tools.values()), tpus, gpus))
    return catalog


def _parsed(extra: Path | None) -> Catalog:
    from topocat.inputs.families import read_families, read_sources, read_tools

    tools, sources = read_tools(), read_sources()
    return Catalog(read_families(extra, tools, sources), tools, sources)
