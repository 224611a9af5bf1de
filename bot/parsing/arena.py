"""What is known of a fight when someone asks for a combat rule, so that little need be typed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from bot.parsing import fighters, gear
from bot.parsing.bestiary import Bestiary
from bot.rules.creatures.character import Party
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.foes import StatBlock
from bot.rules.creatures.roster import Foe, Roster, Status
from bot.rules.refusal import BadInput, Reason, Refusal
from bot.rules.scenes.actor import Actor, SceneReason
from bot.rules.scenes.combat.attack import Attack
from bot.rules.scenes.combat.exchange import Named, must_act_for, stored
from bot.rules.scenes.combat.strike import Strike
from bot.rules.scenes.encounter import aiming
from bot.rules.scenes.encounter.positions import Positions
from bot.rules.scenes.encounter.scene import Encounter
from bot.rules.scenes.harm import Suffer
from bot.rules.scenes.scene import Scene
from bot.rules.scenes.wounds import Afflict
from bot.rules.settings import Settings


class ArenaReason(Reason):
    WHO = "Who is that? Add `{option}`, with the name of a character or a foe."
    GONE = "That target has left the fight. Pick another."
    HIDDEN = (
        "{name} is still hidden, and this would give that away. Reveal them first, under"
        " **Change a group** in your panel."
    )
    STAYS_HIDDEN = (
        "{name} is still hidden, and this would give that away. A hidden foe takes no part in an"
        " escape or a chase."
    )


@dataclass(frozen=True)
class Arena:
    party: Party
    actor: Actor
    settings: Settings
    bestiary: Bestiary
    scene: Scene | None  # the one in play, or else the last
    scene_id: int | None
    own: Sequence[StatBlock] = ()  # the campaign's, which may have changed since the scene began

    @property
    def roster(self) -> Roster:
        return self.scene.last_faced.roster if self.scene else Roster()

    @property
    def running(self) -> Scene | None:
        """Give the channel's own scene, if it is under way."""
        return None if not self.scene or self.scene.over or self.scene.beside else self.scene

    @property
    def fight(self) -> Encounter | None:
        return self.running if isinstance(self.running, Encounter) else None

    @property
    def keeps_foes(self) -> bool:
        """Say whether a scene is under way that takes in what an attack does to its foes."""
        return bool(self.running and Suffer in self.running.actions and self.running.roster.foes)

    @property
    def tracks_wounds(self) -> bool:
        return self.running is not None and Afflict in self.running.actions

    def find(self, typed: str | None, option: str = "who") -> Creature:
        """Find who is named, or else the asker's own character, or for a GM whoever is up."""
        if typed and typed.strip():
            return self._any_of(self._meant(typed))
        if self.fight and self.actor.gm and (up := self.fight.tracker.up):
            return self._any_of(self._members(self.fight, up))
        own = [c for c in self.party.present if c.player == self.actor.user]
        if len(own) == 1:
            return own[0]
        reason = ArenaReason.WHO if own or self.actor.gm else SceneReason.NO_CHARACTER
        raise Refusal(reason, option=option)

    def bearer(self, typed: str) -> Creature:
        """Find one creature to give a wound to. Of several, one that has a wound comes first."""
        # Otherwise it is the last, since posted buttons name a group by its first.
        found = min(reversed(self._meant(typed)), key=lambda each: each.wound is None)
        if isinstance(found, Foe) and self.tracks_wounds and found not in self.roster.standing:
            raise fighters.not_here(found, self.party, self.roster)
        return found

    def _meant(self, typed: str) -> Sequence[Creature]:
        roster, complete = self.roster, bool(self.running and self.running.roster.foes)
        found = fighters.find(typed, self.party, roster, self.bestiary, complete=complete)
        if isinstance(foe := found[0], Foe) and not foe.id and self.keeps_foes and self.actor.gm:
            reason = ArenaReason.HIDDEN if self.fight else ArenaReason.STAYS_HIDDEN
            for hidden in roster.that_are(Status.HIDDEN):
                if hidden.block.is_kin_to(foe.block):
                    raise Refusal(reason, name=foe.name)
        return found

    def _any_of(self, creatures: Sequence[Creature]) -> Creature:
        """Give the one creature, or else one like them that is none in particular: "the goblin"."""
        # A name that is on no roster may be a player's guess, which must not find the GM's figures.
        if not (isinstance(foe := creatures[0], Foe) and foe.id):
            return foe
        if len(creatures) > 1:
            foe = foe.but(id=0, arrival=foe.arrival.numbering(1), number=1, tag="")
        return foe.but(arrival=foe.arrival.as_now(self.own))

    def _members(self, fight: Encounter, who: int) -> Sequence[Creature]:
        character = self.party.find(who)
        return [character] if character else fight.roster.group(who).members

    def striking(self) -> Creature:
        """Give whoever is up, if they can attack and the asker may do it for them."""
        fight = self.fight
        if not (fight and (up := fight.tracker.up) and fight.targets(self.party)):
            raise Refusal(SceneReason.NOT_NOW)
        must_act_for(attacker := self._any_of(self._members(fight, up)), self.actor)
        return attacker

    def opponents(self, each: int | None = None) -> list[Creature]:
        """List whom whoever is up could attack, with up to `each` of a group."""
        if not (fight := self.fight):
            return []
        return [
            one for who in fight.targets(self.party) for one in self._members(fight, who)[:each]
        ]

    def opponent(self, its_id: str) -> Creature:
        if found := [each for each in self.opponents() if str(each.id) == its_id]:
            return self._any_of(found)
        raise BadInput(ArenaReason.GONE)

    def strikes_by(self, attacker: Creature, past: Sequence[Scene]) -> list[Strike]:
        """List what someone attacked with, in whichever of these attacks were theirs."""
        attacks, kind = (a for a in past if isinstance(a, Attack)), self._kind(attacker)
        return [a.strike.arms for a in attacks if self._kind(a.attacker) == kind]

    def _kind(self, who: Creature | Named) -> StatBlock | int:
        """Tell characters apart, but not like foes."""
        return who.arrival.as_now(self.own).block if isinstance(who, Foe) else who.id

    def own_strikes(self, attacker: Creature) -> list[Strike]:
        if not isinstance(attacker, Foe):
            return []
        return Strike.all_of(attacker.block, self.settings.edition)

    def arms(
        self,
        attacker: Creature,
        past: Sequence[Strike],
        weapon: str | None,
        bonus: int | str | None,
        dealt: str | None,
        target: Creature | None = None,
    ) -> Strike:
        """Read an attack. Left to itself, a foe takes one that can reach its target."""
        own = self.own_strikes(attacker)
        strike = gear.arms(past, self.settings.edition, weapon, bonus, dealt, own)
        if weapon or dealt or not (target and self.fight):
            return strike
        band = aiming.band(self.fight, attacker, target)
        reaching = [each.weapon for each in own if each.weapon and each.weapon.reaches_far]
        if reaching and strike.but(band=band).falls_short:
            return gear.arms(past, self.settings.edition, reaching[0].name, bonus, dealt, own)
        return strike

    def options(self, attacker: Creature, target: Creature, strike: Strike) -> dict[str, Any]:
        """Give what starts an attack or a contest, with all that a fight knows of the two."""
        if self.keeps_foes:
            if one := self._one_of(target, attacker):
                target = one.but(arrival=one.arrival.as_now(self.own))
            if one := self._one_of(attacker, target):  # it stays "the goblin" on the card
                attacker = attacker.but(id=one.id, group=one.group, effects=one.effects)
        if self.fight:
            strike = aiming.aimed(self.fight, self.party, strike, attacker, target)
        options = {"attacker": stored(attacker), "target": stored(target), "strike": strike}
        return options | {"during": self.scene_id} if self.keeps_foes else options

    def _one_of(self, who: Creature, opponent: Creature) -> Foe | None:
        """Choose which foe "the goblin" is, as each has its own hit points and effects."""
        if not (isinstance(who, Foe) and who.group and not who.id):
            return None
        fight = self.fight
        kin = [foe for foe in self.roster.standing if foe.block.is_kin_to(who.block)]
        acting = [foe for foe in kin if fight and foe.group == who.group == fight.tracker.up]
        positions = fight.positions if fight else Positions()
        return aiming.likeliest(positions, acting or kin, opponent) if kin else None
