"""Holds name tables against each other, and against the catalog."""
