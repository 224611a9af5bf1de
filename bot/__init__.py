"""Rearguard's core. Every module here is internal: the interface is the commands and the CLI."""

__all__: list[str] = []
