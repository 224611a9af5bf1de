"""Files that only the bot's account can read, even when root makes them."""

import logging
import os
import stat
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

log = logging.getLogger(__name__)


def owner_of(database: Path, source: Path | None = None) -> os.stat_result:
    """Find the bot's account. A missing database goes by its folder, unless that is root's."""
    if database.exists():
        return database.stat()
    folder = database.parent.stat()
    return source.stat() if source and folder.st_uid == 0 else folder


def create(path: Path, owner: os.stat_result) -> None:
    """Make an empty file if there is none. SQLite gives its logs the same mode and owner."""
    # Opening and closing one that exists would release this process's locks on it.
    with suppress(FileExistsError), open(path, "xb", opener=partial(os.open, mode=0o600)) as made:
        _give(made.fileno(), owner)


def create_folder(path: Path, owner: os.stat_result) -> None:
    for folder in (*reversed(path.parents), path):
        if not folder.exists():
            folder.mkdir(0o700)
            _give(folder, owner)


def is_exposed(path: Path) -> bool:
    """Say whether other accounts can use a file. A symlink could lead anywhere, so is not one."""
    with suppress(OSError):
        mode = path.lstat().st_mode
        return sys.platform != "win32" and stat.S_ISREG(mode) and bool(mode & 0o077)
    return False


def hide(path: Path) -> None:
    try:
        path.chmod(path.stat().st_mode & 0o700)
    except OSError as error:
        log.warning("Cannot hide %s from other accounts (%s)", path, error.strerror)


def _give(made: int | Path, owner: os.stat_result) -> None:
    if sys.platform != "win32":
        with suppress(OSError):  # only root may, and some disks have no owners
            os.chown(made, owner.st_uid, owner.st_gid)
