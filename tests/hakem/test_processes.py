import errno
import logging
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest.mock import Mock

import psutil
import pytest

from hakem.outage_logs import OnceAMinute
from hakem.roles import ROLES
from moderation.tasks import train
from tests.site import Site, children, wait_for


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    try:
        return "zombie" not in status.read_text()
    except OSError:
        return False


def titled(site, title):
    found = []
    for each in psutil.Process(site.process.pid).children(recursive=True):
        with suppress(psutil.NoSuchProcess):  # it has just been killed
            found += [each] if title in " ".join(each.cmdline()) else []
    return found


@pytest.mark.services
def test_up_replaces_what_dies_or_freezes_and_its_children_die_with_it(tmp_path):
    with Site(tmp_path) as site:
        assert "Try --port" in site.run("up", "--port", site.port, check=False).stderr
        site.score("1", "good morning")
        [frozen], [scorer] = titled(site, "hakem chores"), titled(site, "hakem scoring")
        master, *workers = titled(site, "[hakem web]")
        # A worker that is frozen cannot notice that its master has gone.
        for each in (frozen, workers[0]):
            each.suspend()
        for each in (scorer, master):
            each.kill()
        wait_for(lambda: not any(is_running(each.pid) for each in (frozen, *workers)), 40)
        wait_for(lambda: len(titled(site, "[hakem web]")) == 3)
        assert site.score("2", "good evening")["verdict"] == "none"
        wait_for(lambda: len(children(site.process)) == len(ROLES))
        running = [each.pid for each in titled(site, "hakem")]
        site.process.kill()
        wait_for(lambda: not any(map(is_running, running)), 40)


def test_scripts_in_the_working_folder_are_never_run(tmp_path):
    for name in ("annotations", "inference", "moderation", "regex", "onnxruntime", "httpx2"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('a script of my own')")
    with Site(tmp_path) as site:
        assert site.score("1", "good morning")["verdict"] == "none"


def test_neither_the_web_server_nor_what_is_forked_imports_a_runtime():
    script = (
        "import sys, hakem.wsgi, hakem.management.commands.up;"
        "print({'torch', 'onnxruntime'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_an_outage_is_logged_once_and_any_other_failure_each_time(monkeypatch, caplog):
    monkeypatch.setattr(logging.getLogger("celery.app.trace"), "filters", [OnceAMinute()])
    for error in [OSError(errno.ENOSPC, "full"), KeyError()] * 3:
        monkeypatch.setattr("moderation.tasks.train_waiting", Mock(side_effect=error))
        train.apply()
    assert [record.exc_info[0] for record in caplog.records] == [OSError, *[KeyError] * 3]


def test_onnx_runtime_is_told_to_send_no_telemetry_before_it_loads():
    script = (
        "import os, sys, inference; print(os.environ[sys.argv[1]], 'onnxruntime' in sys.modules)"
    )
    name = "ORT_DISABLE_TELEMETRY"
    output = subprocess.check_output(
        [sys.executable, "-c", script, name], env=os.environ | {name: "0"}
    )
    assert output.split() == [b"1", b"False"]
