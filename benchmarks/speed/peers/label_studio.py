"""Label Studio's community edition as it comes: `label-studio start`, on SQLite."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from itertools import batched
from pathlib import Path
from random import Random
from typing import Any

import psutil

from annotations.formats.label_studio import task_of
from annotations.formats.label_studio_config import labelling_config
from annotations.formats.record import PREDICTED, SETTLED, Record
from annotations.taxonomy import DEFAULT_TAXONOMY
from benchmarks.site import HOST, Client, free_port
from benchmarks.speed.bench import Bench

RELEASE, PYTHON = "label-studio==1.23.2", "python3.11"
EMAIL, PASSWORD, TOKEN = "benchmark@example.org", "only-on-loopback", "b" * 40
PROJECT, MODEL = 1, "model"
AT_ONCE = 1000
OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "LATEST_VERSION_CHECK": "false",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}


class Reconnecting(Client):
    """Its server answers some 40 ms later on a connection that is kept, so none is."""

    def send(self, method: str, path: str, body: bytes | None = None) -> bytes:
        with closing(self.connection):
            return super().send(method, path, body)


class LabelStudio:
    def __init__(self, bench: Bench, data: Path) -> None:
        self.program, self.data, self.port = _install(bench), data, free_port()
        self.url = f"http://{HOST}:{self.port}"
        self.client = Reconnecting(self.port, {"Authorization": f"Token {TOKEN}"}, "/api/")

    @contextmanager
    def up(self) -> Iterator[psutil.Process]:
        self.data.mkdir(parents=True, exist_ok=True)
        command = f"start --no-browser --internal-host {HOST} --port {self.port}"
        command += f" --username {EMAIL} --password {PASSWORD}"
        command += f" --user-token {TOKEN} --enable-legacy-api-token"
        folders = dict.fromkeys(("HOME", "LABEL_STUDIO_BASE_DATA_DIR"), str(self.data))
        env = OFFLINE | folders | {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        with (
            (self.data / "server.log").open("w") as log,
            subprocess.Popen(
                [self.program, *command.split()], env=env, cwd=self.data, stdout=log, stderr=log
            ) as process,
        ):
            try:
                while not self._is_answering():
                    if process.poll() is not None:
                        sys.exit(f"Label Studio did not start. See {log.name}.")
                    time.sleep(0.5)
                yield psutil.Process(process.pid)
            finally:
                process.terminate()

    def _is_answering(self) -> bool:
        with suppress(OSError):
            return bool(self.client.get("projects/"))
        return False


def seeded(bench: Bench, tasks: int, *, annotated: bool = False) -> LabelStudio:
    """A scratch copy of a site whose one project has that many tasks, each with a prediction."""
    copy = bench.work / "sites" / "label-studio"
    original = _original(bench, tasks, annotated)
    shutil.rmtree(copy, ignore_errors=True)
    return LabelStudio(bench, shutil.copytree(original, copy))


def _original(bench: Bench, tasks: int, annotated: bool) -> Path:
    kept = bench.work / "sites" / f"label-studio-{tasks}{'-annotated' * annotated}"
    if kept.exists():
        return kept
    draft = kept.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    if tasks:
        shutil.copytree(_original(bench, 0, False), draft)
    peer = LabelStudio(bench, draft)
    with peer.up():
        if tasks:
            fill(peer.client, bench, tasks, annotated=annotated)
        else:
            config = labelling_config(asdict(DEFAULT_TAXONOMY))
            peer.client.post("projects/", {"title": "Benchmark", "label_config": config})
    return draft.rename(kept)


def fill(client: Client, bench: Bench, count: int, *, annotated: bool) -> None:
    tasks = (_task(bench, number, annotated) for number in range(count))
    for batch in batched(tasks, AT_ONCE, strict=False):
        client.post(f"projects/{PROJECT}/import", batch)
    # Its one order that goes by the model's score, with the form filled in from the prediction.
    choices = {
        "sampling": "Uncertainty sampling",
        "model_version": MODEL,
        "show_collab_predictions": True,
    }
    client.send("PATCH", f"projects/{PROJECT}/", json.dumps(choices).encode())


def _task(bench: Bench, number: int, annotated: bool) -> dict[str, Any]:
    label = bench.posts[number % len(bench.posts)].label
    record = Record(
        state=SETTLED if annotated else PREDICTED,
        text=bench.text(number),
        language="",
        split="",
        label=label,
        model_version=MODEL,
        prediction=label.to_json() | {"scores": {"offensive": Random(number).random()}},
    )
    return task_of(record) | {"data": {"text": record.text}}


def _install(bench: Bench) -> Path:
    folder = bench.work / "label-studio"
    program = folder / "bin" / "label-studio"
    if not program.exists():
        subprocess.run([PYTHON, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", RELEASE], check=True)
    return program
