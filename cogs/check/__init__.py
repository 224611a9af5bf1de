"""Checks and saves, for the party or for one."""
