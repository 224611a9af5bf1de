"""Rearguard's core. Other programs may use only what docs/library.md lists."""

__all__: list[str] = []
