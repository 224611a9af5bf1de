"""What every scene shares: its buttons, the GM panel, undo and ending."""
