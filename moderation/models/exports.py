from django.db import models
from django.utils import timezone

from annotations.models import Dataset
from moderation.models.people import User


class Export(models.Model):
    """A download that a worker builds. The row holds no text; its file does."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        READY = "ready"
        FAILED = "failed"
        DISCARDED = "discarded"

    dataset = models.ForeignKey(Dataset, models.PROTECT, null=True)  # null for the current labels
    options = models.JSONField()
    user = models.ForeignKey(User, models.PROTECT)
    created_at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=16, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    token = models.UUIDField(null=True)  # of the lease, and then the name of the file
    leased_until = models.DateTimeField(default=timezone.now)
    rows = models.PositiveIntegerField(default=0)
    rows_done = models.PositiveIntegerField(default=0)

    left_out = models.PositiveIntegerField(default=0)  # rows that the format could not hold
    size = models.PositiveBigIntegerField(default=0)
    checksum = models.CharField(max_length=64, blank=True)

    @property
    def is_pending(self) -> bool:
        return self.state in (self.State.WAITING, self.State.RUNNING)
