"""Campaigns: starting one, and its channels, GMs and settings."""
