"""The rules of the game: pure and synchronous, with no Discord, I/O, clock or global randomness."""
