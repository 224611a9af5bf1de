"""Try out the scenes of an export before they are restored.

A state can be well formed and still make no sense, such as a group that names a stranger. Only
playing it shows that, so each is drawn, and each button of a running one is pressed.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from bot.rules.refusal import Refusal
from bot.rules.scene import Scene
from bot.table.archive import Archive, checking
from bot.table.dice import SeededDice
from bot.ui.address import Route
from bot.ui.stage import PLACING, SceneView, Stage

# Drawing a race takes most of a second, and older states are reached only by undo after undo.
_EARLIER_TRIED = 2
_LATEST_DRAWN = 10


def rehearse(archive: Archive, views: Mapping[str, SceneView[Any]]) -> None:
    """Refuse the export if any scene fails. This is slow, so call it in a thread."""
    party, chapters = archive.contents.party, archive.chapters
    for n, chapter in enumerate(chapters, 1):
        view, stage = views[chapter.scene.kind], Stage(chapter.scene, party, (1,), 1, 1, 1)
        with checking(f"scene {n}"):
            view.recap(stage)
            if not chapter.scene.over:
                for scene in (chapter.scene, *chapter.earlier[-_EARLIER_TRIED:]):
                    _play(view, replace(stage, scene=scene.but(on_hold=False).follow(party).scene))
            elif n > len(chapters) - _LATEST_DRAWN:
                view.picture(stage)


def _play(view: SceneView[Any], stage: Stage[Scene]) -> None:
    scene, gm = stage.scene, stage.any_gm
    blocks = [*view.picture(stage).card.blocks, *view.panel(stage, gm)]
    for button in (button for block in blocks if isinstance(block, list) for button in block):
        if button.address.route == Route.PLAY:
            spelt = {key: v for key, v in button.address.values.items() if key not in PLACING}
            with suppress(Refusal):
                scene.step(stage.party, gm, scene.actions.validate_python(spelt), SeededDice(0))
