"""gunicorn's hooks. ONNX Runtime does not survive a fork, so each worker loads its own model."""

import time
from threading import Event, Thread
from typing import Any

# A first start converts the model. If that is slow, the pages should not wait for all of it.
PATIENCE_SECONDS = 30


def post_worker_init(worker: Any) -> None:
    """Take no request until the model is loaded: a Perspective client may wait under a second."""
    # gunicorn reads this file before Django is set up.
    from moderation.instant.warmth import keep_warm

    tried = Event()
    Thread(target=keep_warm, args=[tried], daemon=True).start()
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not tried.wait(0.2) and worker.alive and time.monotonic() < deadline:
        worker.notify()
