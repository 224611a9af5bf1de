"""The sample party and the worked escape of docs/rules.md, written out by hand."""

# Name and hit points, mid-fight. All are level 1, and nobody holds Inspiration.
PARTY = {"Aldric": "12", "Brenna": "11", "Corin": "0/9", "Della": "8", "Esk": "1/12"}

AFTER_THE_WORKED_ESCAPE = {
    "Aldric": (11, True),
    "Brenna": (10, True),
    "Corin": (1, False),
    "Della": (8, True),
    "Esk": (1, True),
}


def vitals(party):
    return {c.name: (c.hp, c.inspiration) for c in party.characters}
