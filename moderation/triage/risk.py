"""The one number that orders the queues."""

from annotations.label import Label
from inference.decoding import uncertainty
from moderation.models import Queue, Revision, Task

# Where the model cannot say: behind what it flags, ahead of what it clears.
UNKNOWN_RISK = 0.5
# The model's part runs from 0 to 3.
PER_REPORT, MOST_REPORTS = 0.15, 5
WATCHED, DRAWN, THREAT = 1.0, 4.0, 10.0
# Work that is half done comes before its like, and an appeal before all but threats and samples.
VOTED_ON, APPEALED = 1.0, 3.9


def model_risk(revision: Revision, label: Label, order: str) -> float:
    if not revision.prediction:
        return UNKNOWN_RISK
    scores = revision.prediction.value["scores"]
    if order == Queue.Order.UNCERTAINTY:
        # At most 1, so that it never outranks what another queue's model is sure is abuse.
        return uncertainty(**scores) if revision.language_supported else UNKNOWN_RISK
    threat = max((s.score or 0 for s in label.spans or () if s.category == "threat"), default=0)
    value: float = scores["offensive"] * (1 + threat) + scores["hate"]
    return value if revision.language_supported else max(value, UNKNOWN_RISK)


def risk(task: Task, label: Label, *, is_threat: bool) -> float:
    revision, reason = task.revision, task.reason
    value = model_risk(revision, label, task.queue.order) + PER_REPORT * min(
        revision.post.reports, MOST_REPORTS
    )
    if is_threat:
        return value + THREAT
    if reason in Task.MEASURING:
        # A random sample says nothing if only its risky part gets read.
        return DRAWN
    return value + WATCHED * (reason in (Task.Reason.WATCH_TERM, Task.Reason.THREAD))
