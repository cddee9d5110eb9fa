from topocat.cli.main import console_script

raise SystemExit(console_script())
