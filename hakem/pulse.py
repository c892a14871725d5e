"""How `up` tells a task that is stuck from one that is only long."""

import ctypes
import time
from collections.abc import Callable
from multiprocessing.sharedctypes import RawValue
from threading import Lock, get_ident
from typing import Any


class Pulse:
    """Made before the fork, written by the worker and read by `up`.

    Long work renews a lease or reports its progress, so each query counts as a sign of life.
    """

    def __init__(self) -> None:
        self._oldest = RawValue(ctypes.c_double)
        self._by_thread: dict[int, float] = {}
        self._lock = Lock()

    @property
    def last(self) -> float:
        """When the quietest running task last gave a sign, or 0 if none is running."""
        return float(self._oldest.value)

    def beat(self, **signal: Any) -> None:
        with self._lock:
            self._by_thread[get_ident()] = time.monotonic()
            self._oldest.value = min(self._by_thread.values())

    def rest(self, **signal: Any) -> None:
        with self._lock:
            self._by_thread.pop(get_ident(), None)
            self._oldest.value = min(self._by_thread.values(), default=0)

    def around_query(self, execute: Callable[..., Any], *query: Any) -> Any:
        result = execute(*query)
        self.beat()
        return result
