"""Rearguard plays an escape when installed away from its checkout. This downloads packages."""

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
def installed(request, tmp_path):
    def run(*command):
        subprocess.run(command, check=True, cwd=tmp_path)

    run(sys.executable, "-m", "venv", "venv")
    pip = (tmp_path / "venv/bin/pip", "--quiet")
    if request.param == "wheel":
        run(*pip, "wheel", "--no-deps", ROOT)
        run(*pip, "install", *tmp_path.glob("rearguard-*.whl"))
    else:
        run(*pip, "install", f"git+{ROOT.as_uri()}")
    return tmp_path / "venv/bin/rearguard"


async def test_it_plays_an_escape(installed, host, table):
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
    host.command = [installed]
    code, output = await host.run("practice")
    assert (code, "needs an extra" in output) == (1, True)
