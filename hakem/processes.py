"""Keep a few child processes running, and take them down together."""

import ctypes
import logging
import signal
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from types import TracebackType
from typing import Self

log = logging.getLogger(__name__)

RESTART_SECONDS = 2
STOP_SECONDS = 8
PR_SET_PDEATHSIG = 1


class Children:
    def __init__(self, commands: Mapping[str, Sequence[str]]) -> None:
        self.commands = commands
        self.running: dict[str, subprocess.Popen[bytes]] = {}
        self.started_at: dict[str, float] = {}

    def __enter__(self) -> Self:
        for name in self.commands:
            self._start(name)
        return self

    def restart_dead(self) -> None:
        for name, child in self.running.items():
            if (
                child.poll() is not None
                and time.monotonic() > self.started_at[name] + RESTART_SECONDS
            ):
                log.warning("The %s ended with status %s. Restarting it.", name, child.returncode)
                self._start(name)

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        for child in self.running.values():
            child.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        for child in self.running.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(max(0, deadline - time.monotonic()))
            child.kill()
            child.wait()

    def _start(self, name: str) -> None:
        # In a session of its own, so that Ctrl-C reaches only us and we stop it once, cleanly.
        self.running[name] = subprocess.Popen(
            self.commands[name],
            stdin=subprocess.DEVNULL,
            start_new_session=True,
            preexec_fn=_die_with_parent,
        )
        self.started_at[name] = time.monotonic()


def _die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGTERM)
