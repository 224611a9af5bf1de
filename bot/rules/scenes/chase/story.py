"""What a finished chase's story tells, as keys. The cog has the words."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

from bot.rules.scenes.chase.events import Happened, Twist, Verdict
from bot.rules.scenes.chase.outcome import End, Ending, Why
from bot.rules.scenes.chase.stunts import Stunt
from bot.rules.value import Value

if TYPE_CHECKING:
    from bot.rules.scenes.chase.scene import Chase

_VERDICTS_TOLD = 3
_STUNTS_TOLD = 6
_LONG_RACE = 6
_NAMED = 3
_COSTS_KEPT = 24
_NEARLY = {"ft": 15, "furlong": 5, "mile": 5}
_FEET_A_POINT = 3  # of damage, in weighing which obstacle cost the most
_OWN_ENDING = (End.CORNERED, End.TURNED, End.HELD, End.IN_WAIT, End.WAYLAID)
_WITH_A_LINE = (Why.GAP, Why.SHELTER, Why.HID, Why.GAVE_UP, Why.SPENT)
# The ends that get a sentence of their own when only some of the party meet them.
_APART = {
    End.CLEAR: "away",
    End.SHELTERED: "away",
    End.HIDDEN: "hidden",
    End.ALONE: "alone",
    End.TURNED: "stood",
    End.STAND: "stood",
    End.IN_WAIT: "stood",
    End.CAUGHT: "caught",
    End.OVERTAKEN: "caught",
    End.HELD: "caught",
    End.FOUND: "found",
    End.WENT_BACK: "returned",
    End.TURNED_BACK: "returned",
    End.LATE: "late",
}


class Highlights(Value):
    costs: tuple[Happened, ...] = ()  # the party's dearest meetings with obstacles
    closest: Happened | None = None  # how near the sides came, and who was nearest
    gambit: Happened | None = None  # the latest that came off, overland
    fell: tuple[Happened, ...] = ()

    def noting(self, events: Iterable[Happened]) -> Self:
        events = [event for event in events if not event.foe]
        costs = [*self.costs, *(e for e in events if e.what in (Twist.SLOWED, Twist.HURT))]
        calls = filter(None, [self.closest, *(e for e in events if e.what is Twist.CLOSE_CALL)])
        gambits = [self.gambit, *(e for e in events if e.what is Twist.GAMBIT and e.amount)]
        return self.but(
            gambit=gambits[-1],
            fell=[*self.fell, *(e for e in events if e.what is Twist.FELL)][-_COSTS_KEPT:],
            costs=sorted(costs, key=_weight, reverse=True)[:_COSTS_KEPT],
            closest=min(calls, key=lambda call: call.amount, default=None),
        )

    @property
    def dearest(self) -> list[Happened]:
        """List what the obstacle that cost the most did, to each who paid."""
        by_obstacle: dict[str, list[Happened]] = {}
        for cost in self.costs:
            by_obstacle.setdefault(cost.obstacle, []).append(cost)
        return max(by_obstacle.values(), key=lambda each: sum(map(_weight, each)), default=[])


def _weight(cost: Happened) -> int:
    return cost.amount * _FEET_A_POINT if cost.what is Twist.HURT else cost.amount


@dataclass(frozen=True)
class Part:
    """One sentence: the pool that its line comes from, and what fills it."""

    pool: str
    names: Sequence[str] = ()
    words: str = ""  # a player's or the GM's own
    stunt: Stunt | None = None
    events: Sequence[Happened] = ()
    skill: str = ""


def parts(scene: Chase) -> list[Part]:
    ending = scene.ending
    if ending is None or ending.result in ("overland", "unseen"):
        return []
    side = "fleeing" if scene.fleeing else "chasing"
    scale = "unseen" if scene.out_of_sight else "overland" if scene.by_legs else "race"
    opening = (
        Part("gm", words=scene.script.opening) if scene.script.opening else Part(f"{side}.{scale}")
    )
    return [
        opening,
        *_beats(scene),
        *_highlights(scene, scale),
        *_close(scene, ending, side, scale),
    ]


def _beats(scene: Chase) -> Iterator[Part]:
    stunts = [stunt for stunt in scene.stunts if stunt.counts]
    # If there are too many to tell, those that worked come first.
    stunts = sorted(stunts, key=lambda stunt: (stunt.works, stunt.number))[-_STUNTS_TOLD:]
    verdicts = scene.family.verdicts(scene)
    told = {verdict.beat: verdict for verdict in verdicts[::-1] if verdict.move != "anvil"}
    for beat in range(scene.beat + 1):
        for stunt in sorted((s for s in stunts if s.beat == beat), key=lambda s: s.number):
            yield Part(f"stunt.{_outcome(scene, stunt)}", [stunt.name], stunt.words, stunt)
        yield from (Part("quote", [q.name], q.words) for q in scene.quotes if q.beat == beat)
        if (verdict := told.get(beat)) and beat >= scene.beat - 1 - _VERDICTS_TOLD:
            yield from _verdict(scene, verdict, last=beat >= scene.beat - 1)


def _outcome(scene: Chase, stunt: Stunt) -> str:
    if stunt.ruling in ("stop_one", "break_sight"):
        return stunt.ruling
    if trick := stunt.trick:
        return "resisted" if not stunt.works else "gear" if trick.gear else "spell"
    if not stunt.works:
        return "foiled"
    return "unseen" if scene.out_of_sight else stunt.what


def _verdict(scene: Chase, verdict: Verdict, *, last: bool) -> Iterator[Part]:
    """Tell how a step went. The last has the ending's lines, unless someone led the way out."""
    if verdict.move == "sneak" and verdict.success and verdict.way:
        yield Part("fact.sneak", verdict.passed[:1], skill=verdict.way)
    elif last:
        return
    elif not scene.fleeing:
        yield Part("pursuit.missed" if verdict.move == "together" else "pursuit.sprung")
    elif verdict.move == "fight":
        yield Part("evasion.fight")
    elif verdict.move in ("split", "rout") and verdict.passed and verdict.failed:
        yield Part("evasion.scattered")
    else:
        step = {"together": "slip", "split": "slip", "rout": "run"}.get(verdict.move, verdict.move)
        yield Part(
            f"evasion.{step}" if verdict.success else f"evasion.{step}_foiled", verdict.passed[:1]
        )


def _highlights(scene: Chase, scale: str) -> Iterator[Part]:
    # A GM's route has said what the way is like, and our scenery would contradict it.
    if scene.beat >= _LONG_RACE and not (scene.out_of_sight or scene.script.route):
        yield Part(f"distance.{scale}")
    if gambit := scene.highlights.gambit:
        yield Part(f"fact.{gambit.key}", [gambit.name], events=[gambit])
    dearest, undoing = scene.highlights.dearest, _undoing(scene)
    if dearest and not (undoing and undoing[0].obstacle == dearest[0].obstacle):
        yield Part(
            "fact.obstacle", list(dict.fromkeys(cost.name for cost in dearest)), events=dearest
        )
    if fell := scene.highlights.fell:
        yield Part("fact.fell", list(dict.fromkeys(event.name for event in fell)), events=fell)
    closest, escaped = scene.highlights.closest, scene.ending and scene.ending.result == "escaped"
    if closest and escaped and closest.amount <= _NEARLY[scene.unit]:
        pool = "fact.nearly_caught" if scene.fleeing else "fact.nearly_had_them"
        yield Part(pool, [closest.name], events=[closest])
    if tired := [c.name for c in scene.changes if c.exhaustion > 0 and not c.died]:
        yield Part("distance.all_tired" if len(tired) > _NAMED else "distance.tired", tired)
    if undoing:
        yield Part("fact.undoing", list(dict.fromkeys(e.name for e in undoing)), events=undoing)


def _undoing(scene: Chase) -> list[Happened]:
    """Find an obstacle that held up those who were caught, in the very round of the catch."""
    caught = [fate.character for fate in scene.fates if fate.end is End.OVERTAKEN]
    slowed = [
        e for e in scene.family.last_round(scene) if e.what is Twist.SLOWED and e.name_id in caught
    ]
    return [event for event in slowed if event.obstacle == slowed[0].obstacle]


def _close(scene: Chase, ending: Ending, side: str, scale: str) -> Iterator[Part]:
    apart: dict[str, list[str]] = {}
    for fate in scene.fates:
        if fate.end in _APART and not fate.carried_by:
            apart.setdefault(_APART[fate.end], []).append(fate.name)
    divided = scene.fleeing and len(apart) > 1
    own = next((fate.end for fate in scene.fates if fate.end in _OWN_ENDING), None)
    if divided:
        yield from (Part(f"apart.{kind}", names) for kind, names in apart.items())
    elif own or ending.why in _WITH_A_LINE:
        yield Part(f"{side}.{own or ending.why}")
    if "late" in apart:
        yield Part("apart.late", apart["late"])
    escaped = ending.result == "escaped"
    halted = ending.result == "stranded" or (own and own is not End.CORNERED)
    if words := scene.script.escaped if escaped else "" if halted else scene.script.caught:
        yield Part("gm", words=words)
    elif ending.result == "divided" or halted:
        yield Part("ending.halted" if halted and not divided else "ending.divided")
    else:
        yield Part(f"ending.{side}_{ending.result}{'_far' if scale == 'overland' else ''}")
