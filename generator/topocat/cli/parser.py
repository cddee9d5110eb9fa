"""Every command and option. The manual's command reference is generated from this."""

import re
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from topocat import __version__

_QUERY_FLAG = re.compile(r"--[\w-]*(?:type|topology|layout|gpu)(?:=|$)")
SNIPPET_TOOLS = "xpk, gcloud, queued-resource, gke, jobset, terraform, slurm, ray, maxtext or jax"


def build_parsers() -> tuple[ArgumentParser, dict[str, ArgumentParser]]:
    """The top parser, and each command's."""
    parser = ArgumentParser(
        prog="topocat",
        description="Every valid TPU and GPU topology, and what each name means.",
        epilog="Exit status: 0 fine, 1 the answer is no, 2 bad usage or unreadable input.",
    )
    parser.add_argument("--version", action="version", version=f"topocat {__version__}")
    _add_catalog_options(parser, None)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, summary: str, *formats: str) -> ArgumentParser:
        sub = commands.add_parser(name, help=summary, description=summary)
        if formats:
            sub.add_argument(
                "--format", choices=formats, default=formats[0], help=f"default: {formats[0]}"
            )
        return sub

    resolve = command(
        "resolve", "Say what a name or shape means, or why it is invalid.", "text", "json"
    )
    resolve.add_argument(
        "query", metavar="QUERY", nargs="+", help="such as v5p-512, v6e:4x4 or 'ironwood 64 chips'"
    )

    collisions = command("collisions", "List the names with more than one meaning.", "text", "json")
    collisions.add_argument("--family", metavar="ID", help="list this family alone")
    collisions.add_argument(
        "--kind", choices=("shape", "order", "layout", "tool"), help="list this kind alone"
    )

    snippet = command("snippet", "Print a request, ready to paste.")
    snippet.add_argument("id", metavar="ID", help="a topology, or a name for its default")
    snippet.add_argument("--for", dest="tool", metavar="TOOL", required=True, help=SNIPPET_TOOLS)
    snippet.add_argument("--machine-type", metavar="TYPE", help="choose between a shape's layouts")

    describe = command(
        "describe", "Give a GPU topology as XLA describes it.", "text", "json", "proto"
    )
    subject = describe.add_mutually_exclusive_group(required=True)
    subject.add_argument("id", metavar="ID", nargs="?", help="such as gb200-2x18x4")
    subject.add_argument(
        "--from", dest="source", metavar="FILE", type=Path, help="read a serialized description"
    )
    _add_out_file(describe)

    _add_out_file(
        command(
            "export",
            "Print the catalog, or a table of its TPUs, GPUs, fabrics or names.",
            "json",
            "csv",
            "gpu-csv",
            "slurm",
            "names",
        )
    )

    build = command("build", "Build the site and its JSON.")
    build.add_argument(
        "--out", metavar="DIR", type=Path, default=Path("site"), help="default: site"
    )

    serve = command("serve", "Preview the site on this machine.")
    serve.add_argument("--port", type=int, default=8000, help="default: 8000")

    render = command("render", "Write the site as a plain project for MkDocs or Zensical.")
    render.add_argument("folder", metavar="DIR", type=Path, help="a new or empty folder")

    check = command(
        "check", "Check docs, scripts and manifests.", "text", "json", "github", "sarif"
    )
    check.add_argument(
        "paths", metavar="PATH", nargs="+", help="a file, a folder, or - for standard input"
    )
    check.add_argument("--strict", action="store_true", help="fail on warnings too")
    check.add_argument(
        "--stdin-filename", metavar="NAME", help="gives standard input a format and a name"
    )
    check.add_argument(
        "--config",
        metavar="FILE",
        type=Path,
        help="default: the pyproject.toml nearest to each PATH",
    )
    check.add_argument("--verbose", action="store_true", help="list what was skipped, and why")

    table = "an exported catalog, or a name table in JSON, YAML or CSV"
    diff = command("diff", "Find names that moved between two tables.", "text", "json", "markdown")
    diff.add_argument("old", metavar="OLD", type=Path, help=table)
    diff.add_argument("new", metavar="NEW", type=Path, help="the same, after the change")

    audit = command("audit", "Hold a tool's name table against the catalog.", "text", "json")
    audit.add_argument("table", metavar="TABLE", type=Path, help=table)
    audit.add_argument(
        "--naming",
        choices=("tensorcores", "chips"),
        default="tensorcores",
        help="what the number in a name counts; default: tensorcores",
    )
    audit.add_argument("--strict", action="store_true", help="fail on warnings too")

    for sub in commands.choices.values():
        _add_catalog_options(sub, SUPPRESS)
    return parser, commands.choices


def parse(argv: Sequence[str]) -> Namespace:
    # argparse takes an argument with a space for a word, which lets a query hold a tool's flags.
    is_query = "resolve" in argv
    words = [f" {word}" if is_query and _QUERY_FLAG.match(word) else word for word in argv]
    return build_parsers()[0].parse_args(words)


def _add_out_file(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="FILE", type=Path, help="default: standard output")


def _add_catalog_options(parser: ArgumentParser, default: str | None) -> None:
    """These go before or after the command, so a command's default must not overwrite them."""
    parser.add_argument(
        "--families", metavar="DIR", type=Path, default=default, help="add or override family files"
    )
    parser.add_argument(
        "--slurm",
        metavar="FILE",
        type=Path,
        default=default,
        help="use a cluster's tpu.yaml in place of the built-in families",
    )
