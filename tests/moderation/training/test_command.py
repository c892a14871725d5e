import json
import os
import signal
import subprocess
from pathlib import Path

from tests.site import COMMAND, Site, wait_for
from tests.training import slur_rows


def trainer_of(parent):
    children = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
    own = (pid for pid in children if "spawn_main" in Path(f"/proc/{pid}/cmdline").read_text())
    return next(map(int, own), None)


def test_train_outlives_a_crash_and_its_promote_obeys_the_gate(tmp_path):
    rows = [
        {"text": text, "language": "en", "split": split, **label.to_json()}
        for text, label, split in slur_rows()[100:140]
    ]
    (tmp_path / "labels.jsonl").write_text("\n".join(map(json.dumps, rows)))
    site = Site(tmp_path)
    site.run("import_labels", "labels.jsonl")
    command = [*COMMAND, "train", "--promote", "--effort", "0.03"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, **pipes, **site.options) as process:
        os.kill(wait_for(lambda: trainer_of(process.pid)), signal.SIGKILL)
        out, errors = process.communicate()
    assert "en check: overall" in out, errors
    assert "Not promoted. There are fewer than 100 test labels." in errors
    assert process.returncode == 1
    assert site.sql("SELECT DISTINCT version_id FROM inference_deployment") == [(1,)]
    assert not any((tmp_path / "data" / "unfinished-models").iterdir())
