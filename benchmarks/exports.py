"""Time and peak memory of freezing and of each format. Takes a count, then labelled files.

The files' rows are repeated up to the count, each with its own number, a handle and a link.
Every command runs in a process of its own, on a scratch site.
"""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from itertools import cycle, islice
from multiprocessing import Process
from pathlib import Path
from tempfile import TemporaryDirectory

import django
from django.core.management import call_command

from annotations.formats.catalogue import FORMATS

MANAGE = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
BATCH = 2000


def fill(count: int, files: Sequence[Path]) -> None:
    django.setup()
    from annotations.models import StoredLabel
    from annotations.rows import read_rows
    from annotations.store import store_labels

    call_command("migrate", verbosity=0)
    rows = enumerate(islice(cycle(row for file in files for row in read_rows(file)), count))
    while batch := list(islice(rows, BATCH)):
        labels = []
        for number, row in batch:
            label = StoredLabel(
                value=row.label.to_json(),
                predicted=row.label.to_json() | {"scores": {"hate": 0.25, "offensive": 0.75}},
                state=StoredLabel.State.SETTLED,
                method=StoredLabel.Method.ACCEPTED,
                labeller="benchmark",
                origin="forum",
                reference=str(number),
                author=f"author{number % 1000}",
            )
            text = f"{row.text} #{number} @name{number} https://example.org/{number}"
            labels.append((text, row.language or "en", label))
        store_labels(labels)


def measure(name: str, *arguments: str) -> None:
    began = time.perf_counter()
    process = subprocess.Popen(
        [*MANAGE, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed.")
    wall, processor = time.perf_counter() - began, usage.ru_utime + usage.ru_stime
    print(f"| {name} | {wall:.1f} | {processor:.1f} | {usage.ru_maxrss / 1024:.0f} |", flush=True)


def main(count: int, files: Sequence[Path]) -> None:
    with TemporaryDirectory() as folder:
        for name in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(name, None)
        os.environ |= {"HAKEM_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "hakem.settings"}
        # Apart, since a child's peak memory counts that of the process which started it.
        filling = Process(target=fill, args=(count, files))
        filling.start()
        filling.join()
        print("| | Seconds | CPU seconds | Peak MiB |\n|---|---|---|---|")
        measure("Starting the command", "export_dataset", "--since", "9999-01-01")
        measure("Freezing", "freeze_dataset", "set")
        measure("Freezing the next version", "freeze_dataset", "set")
        measure("jsonl, not frozen", "export_dataset")
        for name in FORMATS:
            flags = "--dataset", "set", "--format", name, "--out", f"{folder}/{name}"
            measure(name, "export_dataset", *flags)


if __name__ == "__main__":
    main(int(sys.argv[1]), [Path(name) for name in sys.argv[2:]])
