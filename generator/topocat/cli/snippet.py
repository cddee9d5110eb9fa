"""`topocat snippet`"""

from argparse import Namespace

from topocat.cli.console import tell
from topocat.core.catalog import Catalog
from topocat.errors import InputError, NotFoundError
from topocat.outputs.snippets import TOOLS, snippet

_OTHER_SPELLINGS = {"tpu-vm": "gcloud", "qr": "queued-resource", "node-pool": "gke"}


def run(arguments: Namespace, catalog: Catalog) -> int:
    tool = _OTHER_SPELLINGS.get(arguments.tool.lower(), arguments.tool.lower())
    if tool not in TOOLS:
        raise InputError.at(
            "--for", f"no tool is called {arguments.tool}; there are {', '.join(TOOLS)}"
        )
    topology = catalog.topology(arguments.id)
    layouts = {layout.machine_type: layout for layout in topology.layouts if layout.machine_type}
    if arguments.machine_type and arguments.machine_type not in layouts:
        raise NotFoundError(
            f"{topology.id} runs on {' or '.join(layouts) or 'no known machine type'}"
        )
    answer = catalog.resolve(arguments.id)
    layout = layouts.get(arguments.machine_type or answer.machine_type or "")
    request = snippet(catalog, topology, tool, layout)
    if request.code is None:
        raise NotFoundError(f"{request.title} cannot request {topology.id}: {request.reason}")
    if len(answer.topologies) > 1:
        tell(f"warning: {arguments.id} has several shapes; this pins its default, {topology.shape}")
    if answer.slices > 1:
        tell(f"warning: this requests one slice, not {answer.slices}")
    if answer.twisted:
        tell("warning: this requests the shape untwisted")
    print(request.code, end="")
    return 0
