"""Every kind of scene, by the name under which it is stored."""

from bot.rules.escape.scene import Escape
from bot.rules.scene import Scene

SCENES: dict[str, type[Scene]] = {scene.kind: scene for scene in (Escape,)}
