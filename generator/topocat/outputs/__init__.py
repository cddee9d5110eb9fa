"""Writes the catalog out: exports, snippets, and files that are replaced whole."""
