"""The folder that holds a site's state."""

import os
import secrets
import stat
from contextlib import suppress
from pathlib import Path

from filelock import FileLock

# Only these are closed, since the folder may also hold what is not ours.
CONTENTS = ("hakem.sqlite3*", "secret_key*", "broker*", "cache", "files", "rates")


def prepare(folder: Path) -> Path:
    """Private to its owner, as is every file that this process goes on to write."""
    os.umask(0o077)
    folder = folder.expanduser().resolve()
    folder.mkdir(parents=True, exist_ok=True)
    for name in ("broker", "cache"):
        (folder / name).mkdir(exist_ok=True)
    for path in (folder, *(path for pattern in CONTENTS for path in folder.glob(pattern))):
        _close(path)
    return folder


def _close(path: Path) -> None:
    with suppress(FileNotFoundError):  # SQLite's journal comes and goes
        status = path.lstat()
        # A sticky folder, such as the system's temporary one, is everybody's.
        is_ours = status.st_uid == os.geteuid() and not status.st_mode & stat.S_ISVTX
        if is_ours and status.st_mode & 0o077 and not stat.S_ISLNK(status.st_mode):
            path.chmod(status.st_mode & 0o700)


def secret_key(folder: Path) -> str:
    path = folder / "secret_key"
    with FileLock(folder / "secret_key.lock"):
        if not path.exists():
            unfinished = path.with_suffix(".part")
            unfinished.write_text(secrets.token_urlsafe(50))
            unfinished.replace(path)
    return path.read_text()
