"""Battles between armies."""
