"""kombu's folder and Redis transports, changed to drop a message that is already waiting.

A message is only a wake-up. So a queue stays short however long its worker is away, and a
second beat adds no work.
"""

import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from queue import Empty
from typing import Any
from uuid import uuid4

from kombu.transport import filesystem, redis
from kombu.utils.json import dumps, loads


def gist(message: dict[str, Any]) -> str:
    """The same for two calls of one task with the same arguments."""
    return sha256(f"{message['headers'].get('task')} {message['body']}".encode()).hexdigest()[:32]


class FolderChannel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        path = Path(self.data_folder_out, f"{gist(payload)}.{queue}.msg")
        if path.exists():
            return
        # kombu writes in place, so a worker can read half a message and crash.
        unfinished = path.with_name(f"{uuid4()}.part")
        try:
            unfinished.write_text(dumps(payload), "utf-8")
            unfinished.rename(path)
        finally:
            unfinished.unlink(missing_ok=True)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Another worker may take a message at any point.
        waiting = []
        for entry in os.scandir(self.data_folder_in):
            if entry.name.endswith(f".{queue}.msg"):
                with suppress(FileNotFoundError):
                    waiting.append((entry.stat().st_mtime_ns, entry.path))
        # kombu claims a message by moving it to TMPDIR, which is not atomic across filesystems.
        for _, path in sorted(waiting):
            # A power cut can leave a message empty.
            with suppress(FileNotFoundError, ValueError):
                payload = Path(path).read_bytes()
                Path(path).unlink()
                return loads(payload)
        raise Empty


class FolderTransport(filesystem.Transport):
    Channel = FolderChannel


class RedisChannel(redis.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:
        # Two senders may both find none, which costs one needless wake-up.
        with self.conn_or_acquire() as client:
            waiting = client.lrange(queue, 0, -1)
        if gist(message) not in {gist(loads(each)) for each in waiting}:
            super()._put(queue, message, **kwargs)


class RedisTransport(redis.Transport):
    Channel = RedisChannel
