"""Gold posts and their answers, each checked by its key, or SQLite would read every decision."""

from django.db.models import Exists, OuterRef, QuerySet

from moderation.models import Decision, Gold, Review
from moderation.supervision.gold import _with_answers, usable_gold


def listed_gold() -> QuerySet[Gold]:
    is_usable = Exists(usable_gold().filter(pk=OuterRef("pk")))
    return Gold.objects.alias(is_usable=is_usable).filter(is_usable__in=[True])


def counted_answers() -> QuerySet[Decision]:
    given = Decision.objects.filter(role=Decision.Role.GOLD, review__state=Review.State.DECIDED)
    is_gold = Exists(_with_answers().filter(revision=OuterRef("revision")))
    return given.alias(is_gold=is_gold).filter(is_gold__in=[True])
