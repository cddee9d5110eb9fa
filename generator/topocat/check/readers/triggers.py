"""Words without which a reader can find nothing. Most files have none, and are never parsed."""

import re

COMMANDS = re.compile(
    r"--(?:accelerator-type|tpu-type|device-type|topology|type|machine-type|tpu-topology|layout)\b|compile_topology"
)
MANIFESTS = re.compile(r"gke-tpu-|tpu_types|compile_topology|accelerators:|tpu:")
PYTHON = re.compile(
    r"""get_topology_desc|compile_topology['"]?\s*=|["']--(?:accelerator-type|tpu-type|device-type|topology|tpu-topology|layout)\b"""
)
TERRAFORM = re.compile(r"tpu", re.IGNORECASE)
NAMES = re.compile(
    r"(?:[vV][0-9]|[tT][pP][uU])[0-9a-zA-Z]*-[0-9]|[tT][pP][uU][ -]?[vV]?[0-9]|[vV][0-9][a-zA-Z]"
)
