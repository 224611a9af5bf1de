"""Stat blocks: the SRD's, and a campaign's own."""
