"""Chases: their commands, cards, odds, track and story."""
