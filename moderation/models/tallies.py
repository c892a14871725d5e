"""What a worker counts ahead for the pages of a large site. These hold no post's text."""

from django.db import models
from django.utils import timezone

from moderation.models.queues import Queue


class Bookmark(models.Model):
    """How far a chore has read a table that only grows."""

    name = models.CharField(max_length=16, primary_key=True)
    last_id = models.BigIntegerField(default=0)
    found = models.JSONField(default=list)
    read_at = models.DateTimeField(default=timezone.now)


class CountedDay(models.Model):
    day = models.DateField(primary_key=True)
    counted_at = models.DateTimeField(null=True)
    # If it has changed since, its tallies were still right at this time.
    right_at = models.DateTimeField(null=True)


class Tally(models.Model):
    """One day's counts for a queue and a language. They add up over any of those."""

    topic = models.CharField(max_length=16)
    day = models.DateField()
    queue = models.ForeignKey(Queue, models.CASCADE, db_index=False, related_name="+")
    language = models.CharField(max_length=8)
    counts = models.JSONField()

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("topic", "day", "queue", "language"), name="one_tally"),
        )
