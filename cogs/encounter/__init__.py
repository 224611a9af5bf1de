"""Encounters: from first sight of the foes, through initiative, to the vote to flee."""
