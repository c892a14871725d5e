"""Real children, with the watchdog's seconds cut to fractions."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from threading import Thread
from unittest.mock import Mock

import psutil
import pytest

from hakem.processes import Child, Job
from hakem.watchdog import FROZEN_SECONDS, LOOK_SECONDS, MOVING_BYTES
from tests.site import wait_for

LOOKS = 5
pytestmark = pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")


@contextmanager
def running(run):
    child = Child("worker", Job(run, patience=LOOKS * LOOK_SECONDS))
    try:
        yield child
    finally:
        child.end()


def survives(child, looks=LOOKS + 3):
    for _ in range(looks):
        child.watchdog.look()
        child.process.join(0.1)
    return child.process.is_alive()


def stuck(pulse):
    pulse.beat()
    signal.pause()


def spinning(pulse):
    pulse.beat()
    while True:
        pass


def querying(pulse):
    while True:
        pulse.around_query(time.sleep, 0.01)


def stuck_beside_a_busy_thread(pulse):
    Thread(target=querying, args=[pulse]).start()
    stuck(pulse)


def idle(pulse):
    pulse.beat()
    pulse.rest()
    signal.pause()


def copying(pulse):
    pulse.beat()
    with open(os.devnull, "wb") as target:  # noqa: PTH123
        while target.write(bytes(MOVING_BYTES)):
            time.sleep(0.01)


def converting(pulse):
    pulse.beat()
    subprocess.run([sys.executable, "-S", "-c", "while True: pass"])


@pytest.mark.parametrize("run", [stuck, spinning, stuck_beside_a_busy_thread])
def test_a_task_that_gives_no_sign_of_life_is_killed(run, caplog):
    with running(run) as child:
        wait_for(lambda: not survives(child, 1), 20)
        assert child.process.exitcode == -signal.SIGKILL
    assert "has been stuck" in caplog.text


@pytest.mark.parametrize("run", [idle, querying, copying, converting])
def test_long_honest_work_is_left_alone(run):
    with running(run) as child:
        assert survives(child)


def test_a_frozen_helper_is_killed_and_one_that_thaws_in_time_is_not():
    with running(converting) as child:
        [helper] = wait_for(child.watchdog.process.children)
        for _ in range(2):
            helper.suspend()
            wait_for(lambda: helper.status() == psutil.STATUS_STOPPED)
            assert survives(child, FROZEN_SECONDS // LOOK_SECONDS)
            helper.resume()
            assert survives(child, 1)
        helper.suspend()
        wait_for(lambda: not survives(child, 1), 20)
        assert child.process.exitcode == 0


def test_a_process_that_may_not_be_read_does_not_end_the_watch(monkeypatch):
    with running(stuck) as child:
        with monkeypatch.context() as denied:
            denied.setattr(psutil.Process, "io_counters", Mock(side_effect=psutil.AccessDenied))
            assert survives(child, 2)
        wait_for(lambda: not survives(child, 1), 20)
