"""`topocat export`"""

from argparse import Namespace
from collections.abc import Callable

from topocat import limits
from topocat.cli.console import emit
from topocat.core.catalog import Catalog
from topocat.outputs.export import catalog_json
from topocat.outputs.tables import names_csv, slurm_yaml, topologies_csv

_WRITERS: dict[str, Callable[[Catalog], bytes]] = {
    "json": catalog_json,
    "csv": lambda catalog: topologies_csv(catalog.topologies),
    "gpu-csv": lambda catalog: topologies_csv(catalog.gpu_topologies),
    "names": names_csv,
    "slurm": slurm_yaml,
}


def run(arguments: Namespace, catalog: Catalog) -> int:
    if arguments.format != "slurm":
        catalog.require_at_most(limits.CATALOG_TOPOLOGIES, "catalog")
    emit(_WRITERS[arguments.format](catalog), arguments.out)
    return 0
