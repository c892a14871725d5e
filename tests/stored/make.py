"""Store a small site as this release makes it: its data folder, a backup, and its contents."""

import json
import lzma
import os
import tarfile
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory

from django.core.management import call_command
from django.db import connection

from tests.stored import BACKUP, DATA, FOLDER, RECORD
from tests.stored.contents import contents, set_up


def make(data, out):
    (data / "secret_key").write_text("the-key-of-a-test-site-which-is-no-secret-at-all-0123456789")
    own = [name for name in os.environ if name.startswith("HAKEM_")]
    for name in (*own, "DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    os.environ |= {"HAKEM_DATA_DIR": str(data), "HAKEM_DEVICE": "cpu", "HAKEM_UNDO_SECONDS": "0"}
    set_up()
    from tests.stored.filling import fill

    record = fill() | contents()
    out.mkdir(exist_ok=True)
    (out / RECORD).write_bytes(lzma.compress(json.dumps(record, indent=1).encode()))
    (out / BACKUP).unlink(missing_ok=True)
    call_command("backup", out / BACKUP)
    connection.close()
    with tarfile.open(out / DATA, "w:xz") as packed:
        for name in ("hakem.sqlite3", "secret_key", "files"):
            packed.add(data / name, name)
    print("Empty tables:", *[name for name, rows in record["rows"].items() if not rows] or ["none"])


if __name__ == "__main__":
    release = tomllib.loads((FOLDER.parents[1] / "pyproject.toml").read_text())["project"][
        "version"
    ]
    with TemporaryDirectory() as folder:
        make(Path(folder), FOLDER / release)
