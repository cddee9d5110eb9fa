"""`topocat check`"""

from argparse import Namespace
from pathlib import Path

from topocat.check.checker import Checker
from topocat.check.reports import FORMATS
from topocat.cli.console import tell
from topocat.core.catalog import Catalog
from topocat.errors import InputError
from topocat.outputs.wording import counted


def run(arguments: Namespace, catalog: Catalog) -> int:
    checker = Checker(catalog, arguments.config)
    for path in arguments.paths:
        checker.check(Path(path), arguments.stdin_filename)
    report = checker.report()
    print(FORMATS[arguments.format](report), end="", flush=True)
    for skipped in report.skipped if arguments.verbose else ():
        tell(f"skipped: {skipped}")
    errors = sum(finding.severity == "error" for finding in report.findings)
    warnings = len(report.findings) - errors
    tell(
        f"{counted(errors, 'error')} and {counted(warnings, 'warning')} in "
        f"{counted(report.files, 'file')}; "
        f"{report.requests:,} checked, {len(report.skipped):,} skipped"
        + (" (--verbose lists them)" if report.skipped and not arguments.verbose else "")
    )
    if report.unreadable:
        raise InputError(*report.unreadable)
    return 1 if errors or (warnings and arguments.strict) else 0
