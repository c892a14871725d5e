"""Forget old deliveries. Their events stay in the feed."""

from datetime import timedelta

from django.utils import timezone

from moderation.models import Delivery, Endpoint

KEPT = timedelta(days=14)
AT_ONCE = 2000


def prune_deliveries() -> bool:
    """One batch. False if there were none."""
    # Naming every endpoint and state lets the index of due deliveries find them.
    every = Delivery.objects.filter(endpoint__in=Endpoint.objects.all(), state__in=Delivery.State)
    old = every.filter(due_at__lt=timezone.now() - KEPT)
    ids = list(old.values_list("id", flat=True)[:AT_ONCE])
    return bool(old.filter(pk__in=ids).delete()[0])
