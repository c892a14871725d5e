"""Posts that the model cannot take. `poisoned/` on a process's path makes that so."""

import os
import signal
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from inference.decoding import Prediction
from inference.scorer import Scorer

RAISES = "This post makes the model raise an exception."
KILLS = "This post kills the process that scores it."
STALLS = "This post holds the first worker that scores it until its lease is over."
STALL_SECONDS = 60


def poison() -> None:
    score = Scorer.score

    def poisoned(self: Scorer, texts: Sequence[str]) -> list[Prediction]:
        if KILLS in texts:
            os.kill(os.getpid(), signal.SIGKILL)
        if RAISES in texts:
            raise RuntimeError("The fault run made the model fail.")
        if STALLS in texts:
            with suppress(FileExistsError):
                Path(os.environ["HAKEM_DATA_DIR"], "stalled").touch(exist_ok=False)
                time.sleep(STALL_SECONDS)
        return score(self, texts)

    Scorer.score = poisoned  # type: ignore[method-assign]
