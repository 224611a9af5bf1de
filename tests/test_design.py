"""The rules of the design that no linter holds."""

import ast
import re
from pathlib import Path

import pytest

from bot.rules.scenes.catalogue import SCENES
from bot.rules.scenes.scene import Scene

ROOT = Path(__file__).parent.parent
OPENS_A_TRANSACTION = re.compile(r"\.(transaction|_reading|_changing|_once)\(")
IDS = {"id", "who", "roller", "character", "troop", "unit", "target", "runner", "up"}


@pytest.fixture(scope="module")
def places():
    """List where in the source a node passes a test."""
    nodes = [
        (path, node)
        for folder in ("bot", "cogs")
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
    ]
    return lambda test: [
        f"{path.relative_to(ROOT).as_posix()}:{node.lineno}" for path, node in nodes if test(node)
    ]


def calls(name):
    return lambda node: isinstance(node, ast.Call) and getattr(node.func, "id", None) == name


@pytest.mark.parametrize("kind", SCENES.values())
def test_no_scene_is_more_than_three_classes_below_scene(kind):
    assert kind.__mro__.index(Scene) <= 3


def test_super_takes_no_arguments(places):
    assert places(lambda node: calls("super")(node) and node.args) == []


def test_one_function_builds_every_creatures_check(places):
    assert [place.split(":")[0] for place in places(calls("Check"))] == [
        "bot/rules/creatures/checks.py"
    ]


def test_no_id_is_compared_with_zero(places):
    def reads_a_sign(node):
        if not (isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Lt | ast.Gt)):
            return False
        name = getattr(node.left, "attr", None) or getattr(node.left, "id", "")
        return (name in IDS or name.endswith("_id")) and ast.unparse(node.comparators[0]) == "0"

    assert places(reads_a_sign) == []


def test_nothing_is_awaited_in_a_transaction(places):
    """Every server would wait for it."""

    def awaits(node):
        opened = [ast.unparse(item.context_expr) for item in getattr(node, "items", ())]
        return any(map(OPENS_A_TRANSACTION.search, opened)) and any(
            isinstance(inner, ast.Await | ast.AsyncWith | ast.AsyncFor)
            for statement in node.body
            for inner in ast.walk(statement)
        )

    assert [place.split(":")[0] for place in places(awaits)] == ["bot/store/database.py"]
