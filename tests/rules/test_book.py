"""Each entry of the book of effects, against the SRD's figures, and the d20 against icepool."""

from fractions import Fraction
from itertools import product

import icepool
import pytest

from bot.rules import Ability, Save, Settings, Skill
from bot.rules.creatures import checks, fear
from bot.rules.effects.book import BOOK
from bot.rules.effects.effect import Effect
from bot.rules.typed import effects
from tests.rules.table import ScriptedDice, character, said

ATTACK, INITIATIVE = (Ability.STR, "attacks"), (Ability.DEX, "initiative")
FEAR = (Save.CHA, "fear")
UP, DOWN = "advantage", "disadvantage"
BOTH = ("2014", "2024")


def roll(stat, *purposes):
    """Give a roll's edge, or else what is added to it: a number or a die."""

    def read(someone, rules):
        check = checks.check(someone, stat, 10, rules, *purposes)
        dice = [f"d{bonus.die}" for bonus in check.bonuses if bonus.die]
        flat = check.modifier + sum(bonus.flat for bonus in check.bonuses)
        return check.edge or "+".join(dice) or flat

    return read


def attacked(within_reach=True):
    def read(someone, rules):
        attack = checks.check(character(), Ability.STR, 10, rules, "attacks")
        return checks.against(attack, someone, rules, within_reach=within_reach).edge

    return read


def speed(someone, rules):
    return someone.pace(rules)


def ac(someone, rules):
    return someone.ac_bonus(rules)


def dash(someone, rules):
    return someone.extra_dash(rules)


def fearless(someone, rules):
    return someone.fearless


def at_home(going):
    return lambda someone, rules: someone.at_home(going, rules)


def total_from(*faces):
    def read(someone, rules):
        return checks.check(someone, Skill.HISTORY, 10, rules).roll(ScriptedDice(*faces)).total

    return read


def after_a_short_rest(someone, rules):
    return someone.but(stamina={"exhaustion": 2}).rested("short").stamina.exhaustion


# Each is for a level 5 character, with a proficiency bonus of 3, scores of 10 and a speed of 30,
# who is trained only in History, at +0. A pair is the figure in 2014 and in 2024.
FIGURES = {
    "frightened": [(roll(Skill.STEALTH), DOWN), (roll(*ATTACK), DOWN), (roll(Save.DEX), 0)],
    "poisoned": [(roll(Ability.INT), DOWN), (roll(*ATTACK), DOWN), (roll(Save.CON), 0)],
    "restrained": [(speed, 0), (roll(*ATTACK), DOWN), (roll(Save.DEX), DOWN), (attacked(), UP)],
    "prone": [(speed, 15), (roll(*ATTACK), DOWN), (attacked(), UP), (attacked(False), DOWN)],
    "grappled": [(speed, 0), (roll(*ATTACK), (0, DOWN)), (attacked(), None)],
    "paralysed": [(speed, 0), (attacked(), UP)],
    "invisible": [(roll(*ATTACK), UP), (attacked(), DOWN), (roll(*INITIATIVE), (0, UP))],
    "lucky": [(total_from(1, 14), 14), (total_from(1, 1), 1), (total_from(2), 2)],
    "brave": [(roll(*FEAR), UP), (roll(Save.CHA), 0)],
    "fearless": [(fearless, True)],
    "aura_of_courage": [(fearless, True)],
    "reliable_talent": [(total_from(3), 10), (total_from(11), 11)],
    "jack_of_all_trades": [
        (roll(Skill.STEALTH), 1),
        (roll(Skill.HISTORY), 0),
        (roll(*INITIATIVE), (1, 0)),
        (roll(Save.DEX), 0),
    ],
    "remarkable_athlete": [
        (roll(Skill.ATHLETICS), (2, UP)),
        (roll(*INITIATIVE), (2, UP)),
        (roll(Ability.CON), (2, 0)),
        (roll(Skill.ARCANA), 0),
    ],
    "alert": [(roll(*INITIATIVE), (5, 3)), (roll(Ability.DEX), 0)],
    "feral_instinct": [(roll(*INITIATIVE), UP)],
    "initiative_advantage": [(roll(*INITIATIVE), UP)],
    "initiative_disadvantage": [(roll(*INITIATIVE), DOWN), (roll(Ability.DEX), 0)],
    "danger_sense": [(roll(Save.DEX), UP), (roll(Ability.DEX), 0)],
    "cunning_action": [(dash, "free")],
    "step_of_the_wind": [(dash, ("costly", "free"))],
    "adrenaline_rush": [(dash, "costly")],
    "fast_movement": [(speed, 40)],
    "unarmoured_movement": [(speed, 40), (at_home("climb"), False)],
    "roving": [(speed, 40), (at_home("climb"), True), (at_home("swim"), True)],
    "second_story_work": [(at_home("climb"), True), (at_home("swim"), False)],
    "lands_stride": [(at_home("undergrowth"), True), (roll(Save.STR, "plants"), UP)],
    "tireless": [(after_a_short_rest, 1)],
    "resourceful": [(lambda someone, rules: someone.rested("long").inspiration, True)],
    "noisy_armour": [(roll(Skill.STEALTH), DOWN), (roll(Skill.ACROBATICS), 0)],
    "armour_too_heavy": [(speed, 20)],
    "boots_of_elvenkind": [(roll(Skill.STEALTH), UP)],
    "cloak_of_elvenkind": [(roll(Skill.STEALTH), UP)],
    "stealth_advantage": [(roll(Skill.STEALTH), UP)],
    "keen_senses": [(roll(Skill.PERCEPTION), UP), (checks.watch, 15)],
    "magic_resistance": [(roll(Save.WIS, "magic"), UP), (roll(Save.WIS), 0)],
    "sure_footed": [(roll(Save.DEX, "footing"), UP)],
    "spider_climb": [(at_home("climb"), True)],
    "web_walker": [(at_home("webs"), True)],
    "aggressive": [(dash, "free")],
    "pack_tactics": [(roll(*ATTACK, "pack"), UP), (roll(*ATTACK), 0)],
    "pass_without_trace": [(roll(Skill.STEALTH), 10), (roll(Ability.DEX), 0)],
    "bless": [(roll(*ATTACK), "d4"), (roll(Save.WIS), "d4"), (roll(Ability.WIS), 0)],
    "guidance": [(roll(Skill.STEALTH), "d4"), (roll(Skill.ARCANA), ("d4", 0)), (roll(Save.DEX), 0)],
    "bardic_inspiration": [
        (roll(*ATTACK), "d6"),
        (roll(Save.DEX), "d6"),
        (roll(Ability.DEX), "d6"),
    ],
    "enhance_ability": [(roll(Skill.STEALTH), UP), (roll(Save.DEX), 0), (roll(Ability.STR), 0)],
    "longstrider": [(speed, 40)],
    "expeditious_retreat": [(dash, "free")],
    "haste": [(speed, 60), (ac, 2), (roll(Save.DEX), UP), (dash, "free")],
    "fly": [(speed, 60)],
    "invisibility": [(roll(*ATTACK), UP), (attacked(), DOWN), (roll(*INITIATIVE), (0, UP))],
    "heroism": [(fearless, True)],
    "calm_emotions": [(fearless, True)],
    "mindless_rage": [(fearless, True)],
    "hunters_mark": [
        (roll(Skill.PERCEPTION, "tracking"), UP),
        (roll(Skill.ATHLETICS, "tracking"), 0),
    ],
    "locate_creature": [(roll(Skill.PERCEPTION, "tracking"), UP)],
    "slow": [(speed, 15), (ac, -2), (roll(Save.DEX), -2)],
    "hold_person": [(speed, 0)],
    "ray_of_frost": [(speed, 20)],
}
CHOICES = {"guidance": "Stealth", "enhance_ability": "Dexterity"}


def bearer(key, edition, **sheet):
    sheet = {"level": 5, "skills": {"history": 0}} | sheet
    if BOOK[key].kind == "feature":
        return character(features=[key], **sheet)
    typed = f"{BOOK[key].name} {CHOICES.get(key, '')}"
    return character(effects=[effects.read(typed, edition)], **sheet)


def test_every_entry_has_its_figures_here():
    """States are tested with the rules that they follow from."""
    assert FIGURES.keys() == {
        key for key, rule in BOOK.items() if rule.kind not in ("state", "typed")
    }


@pytest.mark.parametrize("edition", BOTH)
@pytest.mark.parametrize("key", FIGURES)
def test_an_entry_gives_the_srds_figures(key, edition):
    for read, figure in FIGURES[key]:
        expected = figure[BOTH.index(edition)] if isinstance(figure, tuple) else figure
        assert read(bearer(key, edition), Settings(edition=edition)) == expected


def test_a_monks_speed_grows_with_level():
    speeds = {
        n: bearer("unarmoured_movement", "2014", level=n).pace(Settings())
        for n in (1, 2, 6, 10, 14, 18)
    }
    assert speeds == {1: 40, 2: 40, 6: 45, 10: 50, 14: 55, 18: 60}


@pytest.mark.parametrize("ticked", [[], ["unarmoured_movement"]])
def test_a_feature_given_as_an_effect_goes_by_its_bearers_level_and_counts_once(ticked):
    given = [effects.read("unarmoured movement", "2014")]
    assert character(level=6, effects=given, features=ticked).pace(Settings()) == 45


@pytest.mark.parametrize(
    ("kit", "also", "fast", "monk"),
    [
        ({"armour": "none"}, [], 40, 40),
        ({"shield": True}, [], 40, 30),
        ({"armour": "soft"}, [], 40, 30),
        ({"armour": "metal"}, [], 40, 30),
        ({"armour": "plate"}, [], 30, 30),
        ({}, ["noisy_armour"], 40, 30),
        ({"armour": "metal"}, ["armour_too_heavy"], 20, 20),
    ],
)
def test_armour_stops_the_features_that_add_speed(kit, also, fast, monk):
    keys = "fast_movement", "roving", "unarmoured_movement"
    speeds = [character(level=5, kit=kit, features=[key, *also]).pace(Settings()) for key in keys]
    assert speeds == [fast, fast, monk]


def test_half_proficiency_is_added_once():
    both = character(level=5, features=["jack_of_all_trades", "remarkable_athlete"])
    rolls = roll(Skill.ATHLETICS), roll(*INITIATIVE), roll(Skill.ARCANA)
    assert [read(both, Settings(edition="2014")) for read in rolls] == [2, 2, 1]


def test_a_figure_on_the_sheet_is_whole():
    rules = Settings()
    assert bearer("fast_movement", "2014", speed=40).pace(rules) == 40
    bard = bearer("jack_of_all_trades", "2014", check_bonuses={"dex": 1})
    assert roll(Skill.STEALTH)(bard, rules) == 1
    rogue = bearer("alert", "2014", abilities={"dex": 14}, initiative=7)
    rolled = checks.check(rogue, Ability.DEX, None, rules, "initiative").roll(ScriptedDice(10))
    assert rolled.working == "Dexterity 10 +2 +5 Alert = 17"


def test_the_unconscious_are_attacked_with_advantage():
    assert attacked()(character(hp=0), Settings()) == UP


def test_fear_is_paused_by_immunity_and_comes_back():
    afraid = character(effects=[effects.read("frightened", "2014")])
    heroic = afraid.given(effects.read("heroism", "2014"))
    assert roll(Skill.STEALTH)(heroic, Settings()) == 0
    assert roll(Skill.STEALTH)(heroic.rid_of("heroism"), Settings()) == DOWN


def test_brave_cancels_an_overwhelming_foe():
    terror = {"source": {"key": "the_horde"}, "dc": 10, "overwhelming": True}
    afraid = character(features=["brave"], effects=[{"key": "frightened", "terror": terror}])
    check = fear.save(afraid, afraid.terrors, Settings())
    assert (check.edge, said(check.advantage)) == (None, ("Brave",))


def test_a_lucky_one_is_no_fumble_and_is_named():
    rolled = checks.check(bearer("lucky", "2014"), Ability.STR, 10, Settings()).roll(
        ScriptedDice(1, 12)
    )
    assert (rolled.fumbled, rolled.working) == (
        False,
        "Strength 12 +0 = 12 vs 10 ✓ (Lucky rerolled a 1)",
    )


def test_reliable_talent_is_for_trained_checks_alone():
    rogue = bearer("reliable_talent", "2014")
    for stat in (Skill.ARCANA, Save.INT):
        assert checks.check(rogue, stat, 10, Settings()).roll(ScriptedDice(3)).total == 3


def test_a_sides_roll_has_only_what_everyone_has():
    hidden = bearer("pass_without_trace", "2014")
    for second, added in ((character(), 0), (hidden, 10)):
        each = [checks.check(who, Skill.STEALTH, 10, Settings()) for who in (hidden, second)]
        assert sum(bonus.flat for bonus in checks.for_a_side(each, 0).bonuses) == added


@pytest.mark.parametrize(
    ("lucky", "reliable", "edge", "die"), list(product((0, 1), (0, 1), (None, UP, DOWN), (0, 4)))
)
def test_every_chance_equals_icepools(lucky, reliable, edge, die):
    def counted(first, second, again):
        faces = sorted([first, second] if edge else [first])
        if lucky and faces[0] == 1:  # only one die is ever rerolled
            faces[0] = again
        return max(10 * reliable, min(faces) if edge == DOWN else max(faces))

    total = icepool.map(counted, icepool.d20, icepool.d20, icepool.d20) + 2
    total += icepool.d(die) if die else 0
    typed = [f"{edge} on History"] * bool(edge) + [f"+d{die} History"] * bool(die)
    someone = character(
        skills={"history": 2},
        features=["lucky"] * lucky + ["reliable_talent"] * reliable,
        effects=[effects.read(each, "2014") for each in typed],
    )
    for dc in (3, 4, 12, 13, 15, 22, 26):
        chance = checks.check(someone, Skill.HISTORY, dc, Settings()).chance()
        assert chance == Fraction(total.probability(">=", dc))


@pytest.mark.parametrize("key", BOOK)
def test_a_check_is_the_same_whatever_was_asked_of_its_creature_before(key):
    plain = character(skills={"stealth": 2}, level=9)
    effect, settings = Effect(key=key, level=2, chosen=Skill.ARCANA), Settings()
    used = plain.given(effect)
    stats = (*Ability, *Save, Skill.ARCANA, Skill.STEALTH, Skill.PERCEPTION, Skill.ATHLETICS)
    for stat, purposes in product(stats, ((), ("fear",), ("initiative",), ("attacks",))):
        fresh = checks.check(plain.given(effect), stat, 10, settings, *purposes)
        assert checks.check(used, stat, 10, settings, *purposes) == fresh
