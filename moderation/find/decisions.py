"""Find decisions."""

from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.models import StoredLabel
from moderation.find.periods import within
from moderation.intake.folding import fold
from moderation.models import Audit, Decision, Queue, User
from moderation.review.outcomes import upheld
from moderation.supervision.audits import made_by, standing_audits


def find_decisions(
    *,
    q: str = "",
    person: User | None = None,
    first_day: date | None = None,
    last_day: date | None = None,
    queue: Queue | None = None,
    category: str = "",
    outcome: str = "",
    made: str = "",
    audit: str = "",
) -> QuerySet[Decision]:
    """The newest first. A blank filter matches everything. An outcome is a verdict or an action."""
    audits = standing_audits().filter(decision=OuterRef("pk"))
    filters = (
        q and Q(revision__folded__contains=fold(q) or q),
        person and made_by(person),
        within(first_day, last_day),
        queue and Q(queue=queue),
        # SQLite has no lookup for a member of a JSON list, but keys are slugs.
        category and Q(value__categories__icontains=f'"{category}"'),
        outcome and Q(value__verdict=outcome) | Q(action=outcome),
        made and (Q(method=made) if made in StoredLabel.Method.values else Q(user=None)),
        audit
        and (
            Exists(audits.filter(outcome=audit))
            if audit in Audit.Outcome.values
            else ~Exists(audits)
        ),
    )
    return upheld().filter(*filter(None, filters)).order_by("-id")
