"""Escape: the vote to flee, the retreats and the story of them."""
