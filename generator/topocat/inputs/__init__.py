"""Reads files into specs, reporting every fault with its line."""
