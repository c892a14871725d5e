"""The folder broker: kombu's filesystem transport, made safe for concurrent readers and writers."""

import time
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        # kombu writes in place, so a worker can read half a message and crash.
        path = Path(self.data_folder_out, f"{time.time_ns()}_{uuid4()}.{queue}.msg")
        unfinished = path.with_suffix(".part")
        unfinished.write_text(dumps(payload), "utf-8")
        unfinished.rename(path)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # kombu claims a message by moving it to TMPDIR, which is not atomic across filesystems.
        for message in sorted(Path(self.data_folder_in).glob(f"*.{queue}.msg")):
            try:
                payload = message.read_bytes()
                message.unlink()
            except FileNotFoundError:
                continue  # another worker took it
            return loads(payload)
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
