"""What happened to one post, in order."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from moderation.models import Decision, Event, Post, Prediction, User
from moderation.supervision.audits import standing_audits

MOST_STEPS = 200


@dataclass(frozen=True)
class Step:
    at: datetime
    what: str
    user: User | None = None
    decision: Decision | None = None
    note: str = ""


def timeline(post: Post) -> list[Step]:
    """Whoever reads it may be the next to vote, so votes show only once the post is settled."""
    first = post.revisions.earliest("id")
    steps = [Step(first.received_at, _("Received"))]
    predictions = Prediction.objects.filter(revision__post=post).select_related("version")
    for each in predictions.order_by("-id")[:MOST_STEPS]:
        steps.append(Step(each.created_at, _("Scored"), note=each.version.name))

    events = list(post.events.select_related("user").order_by("-id")[:MOST_STEPS])
    decisions = Decision.objects.filter(revision__post=post).in_bulk()
    audits = standing_audits().filter(decision__revision__post=post)
    reasons = dict(audits.values_list("id", "reason"))
    for event in reversed(events):
        decision = decisions.get(event.details.get("decision"))
        is_shown = event.kind == Event.Kind.DECIDED or (
            event.kind == Event.Kind.VOTED and post.decision_id
        )
        note = reasons.get(event.details.get("audit"), "")
        user = None if decision and is_shown and decision.is_by_majority else event.user
        what = event.get_kind_display()
        steps.append(Step(event.created_at, what, user, decision if is_shown else None, note))
    return sorted(steps, key=lambda step: step.at)
