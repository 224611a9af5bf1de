"""Every kind of scene, by the name under which it is stored."""

from bot.rules.chase.dash import Dash
from bot.rules.chase.evasion import Evasion
from bot.rules.chase.footrace import Footrace
from bot.rules.chase.overland import Overland
from bot.rules.chase.pursuit import Pursuit
from bot.rules.escape.scene import Escape
from bot.rules.scene import Scene

_KINDS: tuple[type[Scene], ...] = (Escape, Pursuit, Evasion, Footrace, Overland, Dash)

SCENES = {scene.kind: scene for scene in _KINDS}
