"""What a fight knows of one attack: which foes are meant, how far apart they are, and who sees."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from bot.rules.creatures.character import Party
from bot.rules.creatures.creature import Creature
from bot.rules.creatures.roster import Foe
from bot.rules.scenes.combat.strike import Band, Strike
from bot.rules.scenes.encounter.positions import Positions, combatant

if TYPE_CHECKING:
    from bot.rules.scenes.encounter.scene import Encounter


def likeliest(positions: Positions, foes: Sequence[Foe], opponent: Creature) -> Foe:
    """Pick the one who is engaged with an opponent, or else the worst hurt to look at."""
    engaged, far = positions.enemies_of(opponent.id), positions.far

    def rank(foe: Foe) -> tuple[bool, ...]:
        hurt = foe.health == "bloodied", foe.health == "hurt"
        return foe.id != opponent.id, foe.id in engaged, foe.group not in far, *hurt

    return max(foes, key=rank)


def band(scene: "Encounter", attacker: Creature, target: Creature) -> Band | None:
    if scene.settings.positions == "off":
        return None
    if target.id in scene.positions.enemies_of(attacker.id):
        return "engaged"
    return "far" if scene.positions.far_apart(combatant(attacker), combatant(target)) else "nearby"


def aimed(
    scene: "Encounter", party: Party, strike: Strike, attacker: Creature, target: Creature
) -> Strike:
    ours, theirs = combatant(attacker), combatant(target)
    on_them = (scene.creature(party, who) for who in scene.positions.enemies_of(target.id))
    allies = [ally for ally in on_them if ally.id != attacker.id and type(ally) is type(attacker)]
    return strike.but(
        unseen=theirs in scene.unseen_by(party, ours),
        blind=ours in scene.unseen_by(party, theirs),
        band=band(scene, attacker, target),
        pack=bool(allies),
    )
