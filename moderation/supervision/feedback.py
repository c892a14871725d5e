"""What a person is told of the audits that overturned their decisions."""

from datetime import timedelta

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from moderation.models import Audit, Decision, User
from moderation.supervision.audits import made_by, standing_audits


def feedback_for(user: User) -> QuerySet[Audit]:
    """The newest first. Not while the supervisor can still undo one unseen."""
    overturned = standing_audits().filter(
        outcome=Audit.Outcome.OVERTURNED, result__announce_at__lte=timezone.now()
    )
    own = Decision.objects.filter(made_by(user), pk=OuterRef("decision"))
    return overturned.filter(Exists(own)).order_by("-id")


def unread_feedback(user: User) -> QuerySet[Audit]:
    """Every page asks for this, so it starts from the recent audits."""
    made_since = user.feedback_read_at - timedelta(seconds=settings.UNDO_SECONDS)
    return feedback_for(user).filter(
        created_at__gt=made_since, result__announce_at__gt=user.feedback_read_at
    )


def mark_feedback_read(user: User) -> None:
    user.feedback_read_at = timezone.now()
    user.save(update_fields=["feedback_read_at"])
