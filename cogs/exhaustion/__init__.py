"""Effort, rests, supplies and held breath."""
