"""The `rearguard` command of this checkout, whichever copy is installed."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
REARGUARD = [
    sys.executable,
    "-c",
    f"import sys; sys.path.insert(0, {str(ROOT)!r}); from bot.cli import main; main()",
]

# The tests start the bot some eighty times, and compiling it is most of a start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
