"""Rules and records. Nothing here reads a file or imports a renderer."""
