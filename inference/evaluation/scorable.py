"""A text that makes the model raise is left out of a measure, or it would fail every run."""

import logging
from collections.abc import Sequence

from annotations.rows import Row
from inference.scorer import Scorer

log = logging.getLogger(__name__)


def scorable(rows: Sequence[Row], scorer: Scorer) -> list[Row]:
    try:
        scorer.score([row.text for row in rows])
    except Exception:
        # If this raises too, the fault is the model's or the machine's, and no text's.
        scorer.score(["hello"])
        if not (half := len(rows) // 2):
            log.exception("Label %s is left out, since the model fails on its text.", rows[0].id)
            return []
    else:
        return list(rows)
    return scorable(rows[:half], scorer) + scorable(rows[half:], scorer)
