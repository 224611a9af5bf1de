"""The sample party and the worked escape of docs/rules.md, written out by hand."""

# Name and hit points, mid-fight. All are level 1, and nobody holds Inspiration.
PARTY = {"Aldric": "12", "Brenna": "11", "Corin": "0/9", "Della": "8", "Esk": "1/12"}

# The same party, unhurt and in full.
SHEETS = {
    name: dict(zip(("hp", "abilities", "skills", "speed"), row, strict=True))
    for name, row in {
        "Aldric": ("12", "16 10 14 10 12 14", "Athletics +5, Perception +3", 30),
        "Brenna": ("11", "14 8 16 10 16 12", "Athletics +4, Insight +5", 25),
        "Corin": ("9", "8 16 12 13 10 15", "Stealth +7, Deception +4", 25),
        "Della": ("8", "10 14 14 16 12 8", "Arcana +5, Perception +3", 30),
        "Esk": ("12", "13 16 14 10 13 8", "Stealth +5, Survival +3", 30),
    }.items()
}

AFTER_THE_WORKED_ESCAPE = {
    "Aldric": (11, True),
    "Brenna": (10, True),
    "Corin": (1, False),
    "Della": (8, True),
    "Esk": (1, True),
}


def vitals(party):
    return {c.name: (c.hp, c.inspiration) for c in party.characters}
