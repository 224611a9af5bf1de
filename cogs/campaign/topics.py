"""What each setting, choice and preset is called, and what it means."""

from dataclasses import dataclass, field

from bot.rules.presets import Preset

_HOURS = (6, 12, 24, 48, 72)
_SPELT = {"gm": "GM", "d6": "d6", "d10": "d10", "d20": "d20"}


@dataclass(frozen=True)
class Setting:
    label: str
    choices: dict[str, str]  # what each means
    names: dict[str, str] = field(default_factory=dict)  # where the stored word would not do

    def name(self, choice: object) -> str:
        word = str(choice)
        return (_SPELT | self.names).get(word, word[0].upper() + word[1:])


# A name, and what it turns on in the 100 characters that a menu allows.
PRESETS = {
    Preset.BOOK: ("By the book", "Every optional rule off"),
    Preset.THEATRE: ("Theatre of the mind", "Range bands, initiative by sides and delayed turns"),
    Preset.OLD_SCHOOL: (
        "Old school",
        "Surprise on a d6, initiative each round, and speed and numbers count in a chase",
    ),
    Preset.EVERYTHING: (
        "Everything on",
        "Old school, plus range bands, delays, leftover moves and the dice, HP and armour variants",
    ),
}

# A topic has room for ten settings, as a message holds 40 components.
TOPICS = {
    "General": {
        "edition": Setting(
            "Edition",
            {"2014": "The 2014 rules and bestiary", "2024": "The 2024 rules and bestiary"},
        ),
        "pace": Setting(
            "Pace",
            {"live": "Everyone is at the table, so nothing has a deadline"}
            | {
                f"{hours}h": f"By post: {hours} hours to answer, then I roll or ask the GM"
                for hours in _HOURS
            },
            {f"{hours}h": f"By post, {hours} hours" for hours in _HOURS},
        ),
        "escape_style": Setting(
            "Escape style",
            {
                "retreat": "Each character picks a retreat and pays for it",
                "flee": "Everyone gets away free, and the campaign suffers a loss",
            },
        ),
        "temp_hp": Setting(
            "Temporary HP",
            {
                "first": "Lost before real hit points, as standard",
                "last": "Lost after real ones, and they keep a character conscious",
            },
        ),
        "odds": Setting(
            "Odds seen by",
            {"everyone": "On the card, at every decision", "gm": "Only in the GM's panel"},
        ),
        "dcs": Setting(
            "DCs seen by",
            {
                "everyone": "On the card, with every roll",
                "gm": "Only in the GM's panel, and so are the odds",
            },
        ),
    },
    "Dice": {
        "advantage": Setting(
            "Advantage",
            {
                "cancel": "Any advantage and any disadvantage make a plain roll",
                "stack": "Whichever has more sources wins",
            },
        ),
        "own_dice": Setting(
            "Own dice",
            {"allowed": "Players may type what they rolled", "off": "The bot rolls everything"},
        ),
        "odd_scores": Setting(
            "Odd scores",
            {
                "off": "An odd ability score adds nothing, as standard",
                "coin": "It adds 1 to that ability's rolls when a d6 shows 4 or more",
                "budget": "The player adds the 1 by choice, a few times a day",
            },
        ),
        "morale": Setting(
            "Morale score",
            {
                f"{base}+{ability[:3]}": f"{base} plus the {ability} modifier"
                for ability in ("Wisdom", "Charisma")
                for base in (6, 5)
            },
        ),
        "odd_budget": Setting(
            "Odd-score budget", {str(n): f"{n} between long rests" for n in range(1, 11)}
        ),
    },
    "Chases": {
        "sneak_dc": Setting(
            "Sneaking out",
            {
                "8+P": "DC 8 plus the foes' proficiency bonus",
                "13+P": "DC 13 plus the foes' proficiency bonus",
            },
        ),
        "relative_speed": Setting(
            "Relative speed",
            {
                "off": "Speed plays no part in a pursuit or an evasion",
                "on": "The faster have advantage in pursuit, the slower disadvantage in evasion",
            },
        ),
        "group_size": Setting(
            "Group size",
            {
                "off": "A big group evades as well as a small one",
                "on": "Evasion rolls take −1 for each runner beyond the third",
            },
        ),
        "complications": Setting(
            "Dash complications",
            {"d20": "One in every two rounds or so", "d10": "One every round"},
        ),
    },
    "Encounters": {
        "surprise": Setting(
            "Surprise",
            {
                "perception": "Perception against the ambushers' Stealth",
                "d6": "Everyone rolls a d6, and beating an opponent by 3 surprises them",
            },
        ),
        "initiative": Setting(
            "Initiative",
            {
                "once": "One roll each sets the order for the whole fight",
                "round": "Rolled again every round, with weapon speed, armour and load",
                "sides": "One roll for each side, and then the sides alternate",
            },
            {"round": "Each round"},
        ),
        "initiative_roll": Setting(
            "Roll for initiative",
            {
                "dexterity": "The quickest act first, as standard",
                "perception": "The most alert act first",
            },
        ),
        "positions": Setting(
            "Positions",
            {
                "off": "You keep track of who is where, on a map or in your heads",
                "bands": "Engaged, nearby or far, with intercepting and disengaging",
            },
            {"bands": "Range bands"},
        ),
    },
    "Turns": {
        "ready": Setting(
            "Readying",
            {
                "standard": "One action is held for a trigger, and takes the reaction",
                "delay": "The whole turn can be taken later in the round",
                "trigger": "The whole turn can be taken later, but only on a stated trigger",
            },
        ),
        "held_spells": Setting(
            "Held spells",
            {
                "concentration": "Holding a spell needs concentration, as standard",
                "free": "Holding a spell needs no concentration",
            },
        ),
        "spare_movement": Setting(
            "Leftover movement",
            {
                "off": "Movement unspent on a turn is lost, as standard",
                "free": "Anyone can use it until their next turn",
                "reaction": "Anyone can use it until their next turn, as their reaction",
                "players": "The party can use it until their next turn, and foes cannot",
            },
            {"players": "Players only"},
        ),
        "spare_order": Setting(
            "Who moves first",
            {
                "waited": "Whoever's turn it is, then whoever has waited longest",
                "d20": "Whoever's turn it is, then the highest plain d20",
            },
            {"waited": "Longest wait", "d20": "Highest d20"},
        ),
    },
    "Combat": {
        "armour_dex": Setting(
            "Dexterity in armour",
            {
                "standard": "Medium armour caps it at +2, and heavy armour ignores it",
                "reduced": "Medium armour takes 3 off the bonus, and heavy armour 5",
            },
        ),
        "monster_ac": Setting(
            "Monster AC",
            {
                "written": "Whatever the stat block says",
                "dex": "Monsters add their Dexterity bonus to it",
                "con": "Monsters add their Constitution bonus to it",
                "both": "Monsters add their Dexterity and Constitution bonuses to it",
            },
            {
                "written": "As written",
                "dex": "Tough: Dexterity",
                "con": "Tough: Constitution",
                "both": "Tough: both",
            },
        ),
        "acs": Setting(
            "Foes' AC seen by",
            {
                "gm": "Only in the GM's panel, and so is the chance to hit",
                "everyone": "On the card, with the chance to hit",
            },
        ),
    },
    "Battles": {
        "stand_damage": Setting(
            "Units deal double damage with",
            {
                "both": "Ten soldiers outweigh one hero, whatever they fight with",
                "spells": "Their weapons do one soldier's damage, as first published",
            },
            {"both": "Weapons and spells", "spells": "Area spells only"},
        ),
        "casualties": Setting(
            "Losses weaken a unit",
            {
                "off": "A unit fights at full effect to its last stand",
                "on": "A unit under half its hit points attacks with disadvantage",
            },
        ),
    },
}

# A topic is left out when the host has switched off every command that uses it.
NEEDED_BY = {
    "Chases": {"chase"},
    "Encounters": {"encounter"},
    "Turns": {"encounter"},
    "Combat": {"combat", "battle"},
    "Battles": {"battle"},
}
SETTINGS = {key: setting for topic in TOPICS.values() for key, setting in topic.items()}


def topic_of(setting: str) -> str:
    return next(topic for topic, settings in TOPICS.items() if setting in settings)
