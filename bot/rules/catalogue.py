"""Every kind of scene, by the name under which it is stored."""

from bot.rules.aside.drinking import Drinking
from bot.rules.aside.exertion import Exertion
from bot.rules.aside.fear_save import FearSave
from bot.rules.aside.held_breath import HeldBreath
from bot.rules.aside.morale_check import MoraleCheck
from bot.rules.aside.party_roll import PartyRoll
from bot.rules.aside.resting import Resting
from bot.rules.battle.scene import Battle
from bot.rules.chase.dash import Dash
from bot.rules.chase.evasion import Evasion
from bot.rules.chase.footrace import Footrace
from bot.rules.chase.overland import Overland
from bot.rules.chase.pursuit import Pursuit
from bot.rules.combat.attack import Attack
from bot.rules.combat.contest import Contest
from bot.rules.combat.old_wound import OldWound
from bot.rules.encounter.scene import Encounter
from bot.rules.escape.scene import Escape
from bot.rules.scene import Scene

_KINDS: tuple[type[Scene], ...] = (
    *(Encounter, Escape, Pursuit, Evasion, Footrace, Overland, Dash),
    *(FearSave, MoraleCheck, Drinking),
    *(Exertion, Resting, HeldBreath, PartyRoll),
    *(Attack, Contest, OldWound, Battle),
)

SCENES = {scene.kind: scene for scene in _KINDS}
