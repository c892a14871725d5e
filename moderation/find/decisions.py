"""Find decisions."""

from datetime import date

from django.db.models import Exists, OuterRef, Q, QuerySet

from annotations.models import StoredLabel
from moderation.find.periods import within
from moderation.find.search import search
from moderation.find.terms import names_term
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
) -> tuple[QuerySet[Decision], bool]:
    """As `find_posts` does for posts. An outcome is a verdict or an action."""
    has_text, is_by_index = search(q)
    audits = standing_audits().filter(decision=OuterRef("pk"))
    filters = (
        has_text,
        person and made_by(person),
        within(first_day, last_day),
        queue and Q(queue=queue),
        category and names_term("value", "categories", category),
        outcome and Q(value__verdict=outcome) | Q(action=outcome),
        made and (Q(method=made) if made in StoredLabel.Method.values else Q(user=None)),
        audit
        and (
            Exists(audits.filter(outcome=audit))
            if audit in Audit.Outcome.values
            else ~Exists(audits)
        ),
    )
    return upheld().filter(*filter(None, filters)).order_by("-id"), is_by_index
