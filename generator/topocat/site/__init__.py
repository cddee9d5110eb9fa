"""Turns the catalog into pages. Only `plugin` and `project` know of MkDocs."""
