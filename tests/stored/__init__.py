"""Sites as each release left them, which every later release must open whole.

`python -m tests.stored.make` writes this release's folder. Never rewrite a published release's.
"""

import json
import lzma
import sys
import tarfile
from pathlib import Path
from subprocess import check_output

FOLDER = Path(__file__).parent
DATA, BACKUP, RECORD = "data.tar.xz", "backup.zip", "record.json.xz"
RELEASES = sorted(
    (path.parent for path in FOLDER.glob(f"*/{DATA}")),
    key=lambda folder: tuple(map(int, folder.name.split("."))),
)


def unpack(release, folder):
    with tarfile.open(release / DATA) as packed:
        packed.extractall(folder, filter="data")


def record_of(release):
    return json.loads(lzma.decompress((release / RECORD).read_bytes()))


def inside(site, module, *arguments):
    """Runs a module with the site's settings, and reads what it prints."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    return json.loads(check_output(command, env=site.env, cwd=FOLDER.parents[1]))
