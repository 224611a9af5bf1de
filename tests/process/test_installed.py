"""Rearguard plays when installed away from its checkout. This downloads packages.

INSTALL_PYTHON names another interpreter to install it for. The git URL gives the last commit.
"""

import os
import subprocess
import sys

import pytest

from tests import messages
from tests.command import NEVER_BUSY, NEVER_DEFERS, ROOT

pytestmark = pytest.mark.skipif(
    not os.environ.get("TEST_INSTALLS"), reason="set TEST_INSTALLS=1 to test installing"
)


@pytest.fixture(params=["wheel", "git"])
def installed(request, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)  # or the checkout could stand in for it

    def run(*command):
        subprocess.run(command, check=True, cwd=tmp_path)

    run(os.environ.get("INSTALL_PYTHON", sys.executable), "-m", "venv", "venv")
    pip = (tmp_path / "venv/bin/pip", "--quiet")
    if request.param == "wheel":
        run(*pip, "wheel", "--no-deps", ROOT)
        run(*pip, "install", *tmp_path.glob("rearguard-*.whl"))
    else:
        run(*pip, "install", f"git+{ROOT.as_uri()}")
    return tmp_path / "venv/bin/rearguard"


async def test_it_plays_an_escape_and_a_ready_chase(installed, host, discord, table):
    script = f"import runpy; runpy.run_path({str(installed)!r}, run_name='__main__')"
    host.command = [installed.with_name("python"), "-c", f"{NEVER_BUSY}; {NEVER_DEFERS}; {script}"]
    await host.start()
    await table.type(1, "campaign start", name="Away from home")
    await table.type(2, "party add", name="Ann", level=2, hp="9")
    looked_up = await table.type(2, "rules", topic="breather")
    assert "restores wind" in messages.text_of(looked_up["data"]["components"])
    await table.type(2, "escape propose", foes="4 goblins", terrain="city")
    await table.submit(2, await table.press(2, "Brave"))
    await table.until(lambda: "**Ann**: −2 HP, now 7/9; gains Inspiration" in table.card_text)

    await table.type(1, "chase odds", foes="4 goblins")  # which take NumPy
    await table.until(lambda: any("Footrace" in text and "%" in text for text in table.texts))
    discord.uploaded = []
    await table.type(1, "chase run", name="Over the rooftops")
    await table.until(lambda: "Sanctuary is the bell tower" in table.card_text)
    assert discord.uploaded[0].startswith(b"\x89PNG")  # which takes the font
    while messages.button_named(shown := table.card["components"], "Run on"):
        await table.press(1, "Run on")
        await table.until(lambda: table.card["components"] is not shown)
        await table.until_hung()
    assert host.query("SELECT kind, status FROM scenes ORDER BY id") == [
        ("escape", "ended"),
        ("footrace", "ended"),
    ]

    await table.type(1, "campaign check")
    await table.until(lambda: any("This channel is ready" in text for text in table.texts))
    code, output = await host.stop()
    assert (code, len(output.splitlines())) == (0, 1), output  # the invite link, and no warning
    host.command = [installed]
    code, output = await host.run("practice")
    assert (code, "needs an extra" in output) == (1, True)
