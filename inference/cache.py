"""Folders that this machine can make again, and so does when they are missing or damaged."""

import shutil
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from inference.spec import checksum

CHECKSUM_FILE = "checksum"


def cached(home: Path, name: str, files: Sequence[str], fill: Callable[[Path], None]) -> Path:
    """The folder `name` in `home`. Any other there is outdated or unfinished, and goes."""
    home.mkdir(parents=True, exist_ok=True)
    folder = home / name
    with FileLock(home / "lock"):
        if not _is_whole(folder, files):
            for other in home.glob("*/"):
                shutil.rmtree(other)
            with TemporaryDirectory(dir=home) as scratch:
                (made := Path(scratch, name)).mkdir()
                fill(made)
                (made / CHECKSUM_FILE).write_bytes(checksum(made, files).encode())
                made.rename(folder)
    return folder


def _is_whole(folder: Path, files: Sequence[str]) -> bool:
    with suppress(FileNotFoundError):
        return (folder / CHECKSUM_FILE).read_bytes() == checksum(folder, files).encode()
    return False
