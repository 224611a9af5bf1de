from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.bestiary import _creatures, bestiary
from bot.rules.foes import plural
from bot.rules.refusal import BadInput


def read(typed, edition="2014"):
    return [(f.count, f.creature.name, f.creature.cr) for f in bestiary(edition).read(typed)]


@pytest.mark.parametrize(
    "typed",
    [
        "4 goblins and a wolf",
        "goblin x4, 1 Wolf",
        "  FOUR Goblins & one wolf. ",
        "4x goblin + wolf",
        "4 × goblins; the wolf",
        "goblins (4), wolf",
        "Goblin 4,, and wolf",
        "2 goblins, a wolf, and a pair of goblins",
        "4goblins plus a wolf",
        "4 goblins 1 wolf",
        "goblin (x4), wolf",
        "4 goblins, CR 1/4, and a wolf",
    ],
)
def test_the_ways_to_type_a_list(typed):
    assert read(typed) == [(4, "Goblin", "1/4"), (1, "Wolf", "1/4")]


@pytest.mark.parametrize(
    ("typed", "foes"),
    [
        ("2 Wolves", (2, "Wolf", "1/4")),
        ("owl bear", (1, "Owlbear", "3")),
        ("2 xorn", (2, "Xorn", "5")),
        ("a dozen harpies", (12, "Harpy", "1")),
        ("2 swarms of rats", (2, "Swarm of Rats", "1/4")),
        ("will o wisp", (1, "Will-o'-Wisp", "2")),
        ("animated armour", (1, "Animated Armor", "1")),
        ("3 werewolves", (3, "Werewolf", "3")),
        ("Werewolf, Wolf Form", (1, "Werewolf (Wolf Form)", "3")),
        ("vampire", (1, "Vampire", "13")),
        ("incubus", (1, "Incubus", "4")),
        ("gelatinous", (1, "Gelatinous Cube", "2")),
        ("crab", (1, "Crab", "0")),
        ("CR ½", (1, "Foe", "1/2")),
        ("3 x cr 0.25", (3, "Foe", "1/4")),
        ("cr2 x3", (3, "Foe", "2")),
        ("2 CR 1 / 8", (2, "Foe", "1/8")),
        ("CR 2.", (1, "Foe", "2")),
        ("Grukk (CR 3)", (1, "Grukk", "3")),
        ("2 cave horrors cr 4", (2, "cave horrors", "4")),
        ("Grukk, CR 3", (1, "Grukk", "3")),
        ("3-headed dog CR 4", (1, "3-headed dog", "4")),
        ("goblins", (None, "Goblin", "1/4")),
        ("a pack of wolves", (None, "Wolf", "1/4")),
        ("some elk", (None, "Elk", "1/4")),
        ("2 cubes", (2, "Gelatinous Cube", "2")),
        ("goblin CR 2", (1, "Goblin", "2")),
    ],
)
def test_one_kind_of_foe(typed, foes):
    assert read(typed) == [foes]


def test_editions_use_their_own_names_and_fall_back_on_each_other():
    assert read("goblin, werewolf", "2024") == [(1, "Goblin Warrior", "1/4"), (1, "Werewolf", "3")]
    assert read("goblin boss", "2014") == [(1, "Goblin Boss", "1")]


@pytest.mark.parametrize("edition", ["2014", "2024"])
def test_every_creature_is_found_by_its_name_and_its_plural(edition):
    for creature in _creatures(edition):
        for count, name in ((1, creature.name), (2, f"2 {plural(creature.name)}")):
            assert read(name, edition) == [(count, creature.name, creature.cr)]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("red dragon", "could be Adult Red Dragon, Ancient Red Dragon"),
        ("gobblin", "Did you mean Goblin"),
        ("beholder", "Add a CR"),
        ("man", "Did you mean Manticore"),
        ("swarm of bees", "Did you mean Swarm of"),
        ("1d4 wolves", "Roll the dice"),
        ("CR 31", "not a CR"),
        ("CR 1/3", "not a CR"),
        ("CR -1", "not a CR"),
        ("0 goblins", "not 0"),
        ("-2 goblins", "not -2"),
        ("150 rats, 51 bats", "not 201"),
        ("rat, bat, cat, owl, ape, elk, imp", "up to 6 kinds"),
        ("4", "Name the foes"),
        (", and", "Name the foes"),
        ("rat " * 60, "limit is 200"),
    ],
)
def test_bad_input_names_its_cause(typed, cause):
    with pytest.raises(BadInput, match=cause):
        read(typed)


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("ogre", "an ogre"),
        ("unicorn", "a unicorn"),
        ("Grukk CR 3", "Grukk"),
        ("3 CR 2", "3 foes"),
        ("Wolves", "wolves"),
        ("the Pale King CR 9", "the Pale King"),
        ("3 lizardmen CR 1", "3 lizardmen"),
        ("a Cave Horror CR 2", "a Cave Horror"),
        ("cave horrors CR 2", "cave horrors"),
    ],
)
def test_how_foes_are_spoken_of(typed, said):
    assert bestiary("2014").read(typed)[0].counted == said


@pytest.mark.parametrize(
    ("typed", "nature"),
    [
        ("wolf", "hunter"),
        ("owlbear", "hunter"),
        ("swarm of rats", "hunter"),
        ("skeleton", "automaton"),  # Intelligence 6
        ("ghoul", "thinker"),  # 7
        ("stone golem", "automaton"),
        ("homunculus", "thinker"),  # 10
        ("goblin", "thinker"),
        ("CR 3", "thinker"),
    ],
)
def test_nature_is_guessed_from_the_stat_block(typed, nature):
    assert bestiary("2014").read(typed)[0].creature.nature == nature


@given(
    st.text(max_size=60)
    | st.lists(st.sampled_from([*"0129x×,/(-. ½", "cr", "a", "rat"])).map("".join)
)
def test_any_text_gives_foes_or_a_refusal_and_never_breaks_autocomplete(typed):
    assert all(bestiary("2014").complete(typed))
    with suppress(BadInput):
        assert 1 <= sum(count or 1 for count, _, _ in read(typed)) <= 200


@pytest.mark.parametrize("reader", ["read", "read_apart"])
def test_every_mistyped_name_is_reported_at_once(reader):
    with pytest.raises(BadInput) as refused:
        getattr(bestiary("2014"), reader)("2 owlbaer, a wolf, xyzzy, a basilsk, Owlbaer, qqq")
    assert str(refused.value) == (
        "I can't place 4 of those. For “owlbaer”, did you mean Owlbear?"
        " For “basilsk”, did you mean Basilisk? “xyzzy” and “qqq” are not in the SRD bestiary."
        " Add a CR to use a name anyway: owlbaer CR 2."
    )


def test_a_list_of_nothing_but_mistakes_fits_in_a_message():
    typed = [start + end for start in "bdgsw" for end in ["", *"aehilory"]]
    with pytest.raises(BadInput) as refused:
        read(",".join(typed))
    assert all(f"“{name}”" in str(refused.value) for name in typed)
    assert len(str(refused.value)) < 3000
