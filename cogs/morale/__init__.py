"""Fear, morale and drink."""
