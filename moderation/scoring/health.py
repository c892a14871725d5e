from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone

from moderation.models import Revision
from moderation.review.order import SCORING_PATIENCE


def unscored(*, is_imported: bool) -> QuerySet[Revision]:
    """The oldest first."""
    # `is_imported=False` would become `NOT is_imported`, for which SQLite cannot use the index.
    waiting = Revision.objects.filter(state=Revision.State.WAITING, is_imported__in=[is_imported])
    return waiting.order_by("id")


def behind_since() -> datetime | None:
    """A large import is left out, since it takes long by design."""
    oldest = unscored(is_imported=False).values_list("received_at", flat=True).first()
    return oldest if oldest and oldest <= timezone.now() - SCORING_PATIENCE else None
