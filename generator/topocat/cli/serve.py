"""`topocat serve`"""

from argparse import Namespace

from topocat import limits
from topocat.cli.console import tell
from topocat.core.catalog import Catalog
from topocat.errors import InputError
from topocat.site.project import serve_site


def run(arguments: Namespace, catalog: Catalog) -> int:
    if not 0 < arguments.port < 2**16:
        raise InputError.at("--port", "must be from 1 to 65535")
    catalog.require_at_most(limits.SITE_TOPOLOGIES, "site")
    tell(f"Building, then serving at http://127.0.0.1:{arguments.port}/ until Ctrl-C")
    try:
        serve_site(arguments.port, arguments.families, arguments.slurm)
    except OSError as error:
        raise InputError.at(f"--port {arguments.port}", str(error.strerror)) from None
    return 0
