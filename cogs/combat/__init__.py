"""The house rules for combat: attacks, contests, armour, objects and old wounds."""
