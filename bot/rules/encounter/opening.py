"""How a fight opens: who is hidden from whom, surprise, and initiative."""

from collections.abc import Sequence
from functools import partial
from typing import Self

from pydantic import Field

from bot.rules import checks
from bot.rules.abilities import Skill, Stat
from bot.rules.character import Character, Party
from bot.rules.d20 import Check, Roll
from bot.rules.dice import Dice
from bot.rules.encounter import alertness, initiative, marching, surprise
from bot.rules.encounter.actions import AddFoes, AllowSkill, Declare, RollAgain, Surprise
from bot.rules.encounter.events import Happened
from bot.rules.encounter.initiative import Plan
from bot.rules.encounter.moves import Moves
from bot.rules.encounter.surprise import Shock, Throw
from bot.rules.encounter.troops import Troop
from bot.rules.refusal import Reason, Refusal
from bot.rules.rolls.round import EVERYONE, Call, Rolled
from bot.rules.scene import Action, Actor, Step
from bot.rules.value import remembered

NOTICE, HIDE, INITIATIVE = "notice", "hide", "initiative"


class OpeningReason(Reason):
    NO_NEWCOMER = "Only a newcomer can surprise anyone now, and everyone there has had a turn."
    NO_AMBUSH = "Nobody is hidden, so nobody can be surprised. Say who springs it with `ambush`."
    ROLLING = "The card is waiting for some rolls. **Roll for everyone left** is under **GM**."
    BY_SIDES = "This campaign rolls initiative by sides, so no character rolls their own."


class Opening(Moves):
    hiding: tuple[int, ...] = ()  # the characters who have yet to roll their Stealth
    pouncing: bool = False  # they may surprise the foes
    ambush: int | None = None  # secret: the Stealth that the party rolls against
    foes_ahead: bool = False  # they have advantage on their first initiative
    throws: tuple[Throw, ...] = ()
    skills: dict[int, Skill] = Field(default={})  # that the GM lets each roll for initiative
    plans: dict[int, Plan] = Field(default={})
    last_rolls: tuple[Rolled, ...] = ()
    rolled_before: int = 0  # the turn that those came before

    @property
    def by_sides(self) -> bool:
        return self.settings.initiative == "sides"

    def unaware(self, party: Party) -> bool:
        """Say whether neither side has detected anyone of the other."""
        ours, theirs = [c.id for c in self.able(party)], [troop.id for troop in self.troops]
        pairs = [pair for a in ours for b in theirs for pair in ((a, b), (b, a))]
        return bool(pairs) and all(by in self.unseen.get(who, ()) for who, by in pairs)

    @remembered
    def calls(self, party: Party) -> list[Call]:
        able, cast = self.able(party), self.cast(party)
        if self.stage == "surprise":
            hiders = [c for c in able if c.id in self.hiding]
            return [Call(c, HIDE, partial(self._hiding, c), Skill.STEALTH) for c in hiders] + [
                Call(c, NOTICE, partial(self._noticing, c)) for c in able if self.ambush is not None
            ]
        if self.stage == "initiative" and self.by_sides:
            return [Call(None, INITIATIVE, partial(self._for_the_party, able or cast))]
        unplaced = [c for c in cast if self.fighting and not self.tracker.place_of(c.id)]
        return [Call(c, INITIATIVE, partial(self._initiative, c)) for c in unplaced]

    def _noticing(self, character: Character) -> dict[str, Check]:
        # The DC is a hidden foe's initiative.
        check = checks.check(character, Skill.PERCEPTION, self.ambush, self.settings)
        return {Skill.PERCEPTION: check.but(secret_dc=True)}

    def _hiding(self, character: Character) -> dict[str, Check]:
        ways = Skill.STEALTH, Skill.PERCEPTION
        return {skill: checks.check(character, skill, None, self.settings) for skill in ways}

    def _initiative(self, character: Character) -> dict[str, Check]:
        stats: list[Stat] = [initiative.usual_stat(self.settings)]
        stats += [self.skills[character.id]] if character.id in self.skills else []
        plan = self.plans.get(character.id, Plan())
        return {
            stat: self._shocked(
                character.id, initiative.check(character, stat, self.settings, plan)
            )
            for stat in stats
        }

    def _for_the_party(self, members: Sequence[Character]) -> dict[str, Check]:
        stat = initiative.usual_stat(self.settings)
        return {stat: checks.merged_check([self._initiative(member)[stat] for member in members])}

    def _for_foes(self, troop: Troop) -> Check:
        check = troop.check(initiative.usual_stat(self.settings), None, self.settings)
        return self._shocked(troop.id, check.plus(advantage=["the chase"] * self.foes_ahead))

    def _shocked(self, who: int, check: Check) -> Check:
        if (shock := self.shock_of(who)) is None:
            return check
        dazed = shock.completely and check.name == Skill.PERCEPTION.label
        return check.plus(disadvantage=["surprised"] * (shock.cost == "initiative" or dazed))

    def _asking(self, party: Party) -> bool:
        return self.stage == "turns"

    def _guard(self, party: Party, actor: Actor, action: Action) -> None:
        match action:
            case Surprise() | RollAgain():
                actor.must_be_gm()
                if self.stage in ("sneak", "surprise", "initiative"):
                    raise Refusal(OpeningReason.ROLLING)
                self.require(self.fighting or isinstance(action, Surprise))
                self.must_not_be_barred(party)
                if isinstance(action, Surprise):
                    self._must_be_able_to_spring(party, action)
            case AllowSkill():
                actor.must_be_gm()
                self.member(party, action.character)
                if self.by_sides:
                    raise Refusal(OpeningReason.BY_SIDES)
            case Declare():
                self.require(self.settings.initiative == "round" and self.stage == "initiative")
                self._declaring(party, actor, action)
            case _:
                super()._guard(party, actor, action)

    def _apply(self, party: Party, actor: Actor, action: Action, dice: Dice) -> Step[Self]:
        match action:
            case Surprise():
                sprung = Step(self, party, (Happened(what="sprung"),))
                return sprung.then(self._spring(party, action, dice))
            case RollAgain():
                again = Step(self, party, (Happened(what="rerolled"),))
                return again.then(self._next_round(party, reroll=True))
            case AllowSkill():
                allowed = Happened(what="allowed", name=party.get(action.character).name)
                skills = self.skills | {action.character: action.skill}
                return Step(self.but(skills=skills), party, (allowed,))
            case Declare():
                plan = Plan(spell=action.spell, timing=action.timing)
                plans = {c.id: plan for c in self._declaring(party, actor, action)}
                return self.but(plans=self.plans | plans)._roll_all(
                    party, actor, dice, lambda s, p: [c for c in s.owed(p) if c.roller in plans]
                )
        step = super()._apply(party, actor, action, dice)
        scene = step.scene
        if scene.stage != "turns":
            return step
        if isinstance(action, AddFoes) and action.how == "surprising":
            return step.then(scene._spring(party, Surprise(ambush="foes"), dice))
        return Step(scene._place_foes(step.party, dice), step.party, step.events)

    def _declaring(self, party: Party, actor: Actor, action: Declare) -> list[Character]:
        owing = [call.character for call in self.owed(party) if call.character]
        return self._meant(party, actor, action, owing)

    def _settle(self, party: Party) -> Step[Self]:
        scene = self
        if self.stage == "turns":  # newcomers take their places as they roll
            kept = [rolled for rolled in self.made(party) if rolled not in self.held(party)]
            rest = [rolled for rolled in self.round.rolls if rolled not in kept]
            scene = self._placing(kept).but(round=self.round.but(rolls=tuple(rest)))
        return super(Opening, scene)._settle(party)

    def _newcomers(self, party: Party) -> list[int]:
        here = (each.id for group in (self.able(party), self.troops) for each in group)
        return [who for who in here if who not in self.tracker.seasoned]

    def _must_be_able_to_spring(self, party: Party, how: Surprise) -> None:
        sides = {"party" if who > 0 else "foes" for who in self._newcomers(party)}
        if not sides or how.ambush not in ("neither", *sides):
            raise Refusal(OpeningReason.NO_NEWCOMER)
        hidden = self.pouncing or len(self.known) < len(self.troops)
        if self.settings.surprise == "perception" and how.ambush == "neither" and not hidden:
            raise Refusal(OpeningReason.NO_AMBUSH)

    def _spring(self, party: Party, how: Surprise | None, dice: Dice) -> Step[Self]:
        """Start the fight, or let newcomers into it, with surprise if `how` is given."""
        newcomers, ambushers = self._newcomers(party), []
        scene = self._entering("surprise", throws=(), last_rolls=())
        if how and how.ambush == "party":
            scene = scene.but(hiding=[who for who in newcomers if who > 0], pouncing=True)
        elif how:
            fresh = [troop for troop in self.troops if troop.id in newcomers]
            ambushers = [t for t in fresh if t.hidden] or fresh * (how.ambush == "foes")
        for troop in self.troops:
            if troop.stealth is None and (troop.hidden or troop in ambushers):
                scene = scene._stealing(party, troop, dice)
        if how and self.settings.surprise == "d6":
            throws = scene._throws(party, how, dice)
            shocks = dict(surprise.by_d6(throws, newcomers))
            return Step(scene._shocking(shocks).but(throws=throws, pouncing=False), party)
        lowest = min((scene.troop(troop.id).stealth or 0 for troop in ambushers), default=None)
        return Step(scene.but(ambush=lowest), party)

    def _throws(self, party: Party, how: Surprise, dice: Dice) -> list[Throw]:
        modifiers = {
            c.id: alertness.of_character(c, how.party, home_ground=how.home_ground, apart=how.apart)
            for c in self.able(party)
        }
        attention = "alert" if how.foes == "hunting" else how.foes
        for troop in self.troops:
            hunting = how.foes == "hunting"
            modifiers[troop.id] = alertness.of_creature(troop.creature, attention, hunting=hunting)
        return [Throw(who=who, face=dice.roll(6), bonuses=its) for who, its in modifiers.items()]

    def _stealing(self, party: Party, troop: Troop, dice: Dice) -> Self:
        """Roll a hidden troop's Stealth, which is also its initiative."""
        roll, watchers = (
            troop.check(Skill.STEALTH, None, self.settings).roll(dice),
            self.able(party),
        )
        spotted = [c.id for c in watchers if c.passive_perception > roll.total]
        troop = troop.but(stealth=roll.total, rolls=[roll])
        scene = self._having(troop.shown_among(self.troops) if spotted and troop.hidden else troop)
        unseen = [c.id for c in self.cast(party) if c.id not in spotted]
        return scene.but(
            unseen=self.unseen | {troop.id: unseen},
            tracker=self.tracker.placing(
                {troop.id: initiative.place(roll, self.settings, "before")}
            ),
        )

    def _shocking(self, shocks: dict[int, Shock]) -> Self:
        """Apply surprise to this round, or to the next for anyone who has had their turn in it."""
        tracker = self.tracker
        timed = {w: s.but(round=tracker.round + (w in tracker.acted)) for w, s in shocks.items()}
        return self.but(shocks=self.shocks | timed)

    def _close_round(self, party: Party, dice: Dice) -> Step[Self]:
        if self.stage == "surprise":
            return self._close_surprise(party, dice)
        made = self.made(party)
        scene = self._by_sides(made[0].roll, dice) if self.by_sides else self._placing(made)
        scene = scene._place_foes(party, dice)
        if not self.tracker.turn and self.settings.positions == "bands":
            near = [c for c in self.able(party) if c.id not in self.floor.far]
            scene = scene.but(floor=self.floor.but(behind=marching.behind(near)))
        if scene.unaware(party):  # so that the GM has the chance to let them pass
            scene = scene.but(troops=[troop.but(lurking=troop.hidden) for troop in scene.troops])
        scene = scene._entering("turns", plans={}, foes_ahead=False)
        earlier = [
            rolled for rolled in self.last_rolls if not self.tracker.turn and rolled.purpose == HIDE
        ]
        scene = scene.but(last_rolls=[*earlier, *made], rolled_before=self.tracker.turn + 1)
        return scene.but(throws=self.throws if not made else ())._next_turn(party, clear_news=False)

    def _close_surprise(self, party: Party, dice: Dice) -> Step[Self]:
        made, edition = self.made(party), self.settings.edition
        hid = [rolled for rolled in made if rolled.purpose == HIDE]
        shocks = {r.roller: Shock.of(r.roll, edition) for r in made if r.purpose == NOTICE}
        scene = self._placing(hid)
        for rolled in (rolled for rolled in hid if rolled.way == Skill.STEALTH):
            missed = [t.id for t in self.troops if t.creature.watch <= rolled.roll.total]
            scene = scene.but(unseen=scene.unseen | {rolled.roller: missed})
        if self.pouncing and hid and all(rolled.way == Skill.STEALTH for rolled in hid):
            lowest = min(rolled.roll.total for rolled in hid)
            for troop in self.troops:
                roll = troop.check(Skill.PERCEPTION, lowest, self.settings).roll(dice)
                scene = scene._having(troop.but(rolls=[*troop.rolls[-1:], roll]))
                shocks[troop.id] = Shock.of(roll, edition)
        scene = scene._shocking({who: shock for who, shock in shocks.items() if shock})
        scene = scene.but(hiding=(), pouncing=False, ambush=None, last_rolls=made)
        if not self.tracker.turn:
            return Step(scene._entering("initiative"), party)
        scene = scene._place_foes(party, dice)
        return Step(scene._entering("turns", rolled_before=self.tracker.turn), party)

    def _placing(self, rolls: Sequence[Rolled]) -> Self:
        places = {}
        for rolled in (rolled for rolled in rolls if rolled.roller != EVERYONE):
            ambushing = rolled.purpose == HIDE and rolled.way == Skill.STEALTH
            timing = "before" if ambushing else self.plans.get(rolled.roller, Plan()).timing
            places[rolled.roller] = initiative.place(rolled.roll, self.settings, timing)
        return self.but(tracker=self.tracker.placing(places)) if places else self

    def _place_foes(self, party: Party, dice: Dice) -> Self:
        scene = self
        for troop in self.troops:
            if troop.hidden and troop.stealth is None:
                scene = scene._stealing(party, troop, dice)
            elif not self.tracker.place_of(troop.id):
                roll = self._for_foes(troop).roll(dice)
                place = initiative.place(roll, self.settings, troop.timing)
                scene = scene._rolling(troop, roll).but(
                    tracker=scene.tracker.placing({troop.id: place})
                )
        return scene

    def _by_sides(self, ours: Roll, dice: Dice) -> Self:
        rolling = self.known or self.troops
        each = [self._for_foes(troop) for troop in rolling for _ in troop.members]
        theirs = checks.merged_check(each).roll(dice)
        sides = initiative.by_sides(ours.total, theirs.total)
        return self._rolling(rolling[0], theirs).but(tracker=self.tracker.but(sides=sides))

    def _rolling(self, troop: Troop, roll: Roll) -> Self:
        """Keep an initiative roll for the GM, beside any against surprise in the first round."""
        return self._having(troop.but(rolls=[*(() if self.tracker.turn else troop.rolls), roll]))
