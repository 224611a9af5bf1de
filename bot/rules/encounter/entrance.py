"""What a chase that ends in a fight hands on to it."""

from bot.rules.chase.outcome import End
from bot.rules.chase.scene import Chase
from bot.rules.encounter.floor import Floor

_ONE_MOVE = 30  # feet
_FROM_AFAR = End.TURNED, End.WENT_BACK, End.LATE
_AT_A_DISTANCE = End.TRAILING, End.TURNED_BACK


def after(chase: Chase) -> dict[str, object]:
    fighting = [fate for fate in chase.fates if fate.end.starts_a_fight]
    # Whoever could not run is wherever the foes are.
    elsewhere = [f for f in chase.fates if f not in fighting and f.end is not End.STRANDED]
    ends = {fate.end for fate in fighting}
    far = tuple(
        fate.character
        for fate in fighting
        if fate.end in _FROM_AFAR
        or (fate.end in _AT_A_DISTANCE and (fate.distance or 0) > _ONE_MOVE)
    )
    return {
        "left_out": [*chase.left_out, *(fate.character for fate in elsewhere)],
        "quarry": [foes.numbering(foes.at_least) for foes in chase.foes],
        "late": {fate.character: fate.rounds_late for fate in fighting if fate.rounds_late},
        "hiding": [fate.character for fate in fighting if fate.end is End.WENT_BACK],
        "floor": Floor(far=far if chase.settings.positions == "bands" else ()),
        "foes_ahead": End.CAUGHT in ends,
        "exits_blocked": bool(ends & {End.CAUGHT, End.CORNERED}),
    }
