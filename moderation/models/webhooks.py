"""What sources are told, and where. Like the log, these hold ids and codes, never a post's text."""

from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from moderation.models.people import Source
from moderation.models.posts import Post, Prediction, Revision
from moderation.models.queues import Action
from moderation.models.work import Decision


class Feed(models.Model):
    """Whoever publishes a source's events holds this row's lock."""

    source = models.OneToOneField(Source, models.PROTECT, primary_key=True)
    length = models.PositiveBigIntegerField(default=0)
    # After a restore, new numbers lie above this, and so above any that the backup had missed.
    floor = models.PositiveBigIntegerField(default=0)


class Outbox(models.Model):
    """An event for a source, written in the transaction that caused it.

    Publishing gives it its numbers and the decision that then stands. After that it never changes.
    """

    class Type(models.TextChoices):
        SCORED = "post.scored", _("Scored")
        DECIDED = "post.decided", _("Decided")
        SUPERSEDED = "post.superseded", _("Decision replaced or taken back")
        APPEAL_RESOLVED = "appeal.resolved", _("Appeal resolved")
        CLOSED = "post.closed", _("Closed, withdrawn or erased")

    class Cause(models.TextChoices):
        SCORED = "scored"
        DECIDED = "decided"
        UNDONE = "undone"
        EDITED = "edited"
        UPHELD = "upheld"
        OVERTURNED = "overturned"
        UNREVIEWED = "unreviewed"
        WITHDRAWN = "withdrawn"
        ERASED = "erased"

    CHANGES = (Type.DECIDED, Type.SUPERSEDED)  # of which decision stands

    uid = models.UUIDField(default=uuid4)
    type = models.CharField(max_length=16, choices=Type)
    cause = models.CharField(max_length=16, choices=Cause)
    source = models.ForeignKey(Source, models.PROTECT, db_index=False, related_name="+")
    post = models.ForeignKey(Post, models.PROTECT, related_name="+")
    revision = models.ForeignKey(Revision, models.PROTECT, db_index=False, related_name="+")
    prediction = models.ForeignKey(
        Prediction, models.PROTECT, null=True, db_index=False, related_name="+"
    )
    decision = models.ForeignKey(
        Decision, models.PROTECT, null=True, db_index=False, related_name="+"
    )
    supersedes = models.ForeignKey(
        Decision, models.PROTECT, null=True, db_index=False, related_name="+"
    )
    position = models.PositiveBigIntegerField(null=True)  # among the source's events
    sequence = models.PositiveBigIntegerField(null=True)  # among the post's
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (
            models.Index(fields=("source", "id"), condition=Q(position=None), name="unpublished"),
        )
        constraints = (
            models.UniqueConstraint(
                fields=("source", "position"),
                condition=Q(position__isnull=False),
                name="feed_position",
            ),
        )

    @property
    def is_outdated(self) -> bool:
        """What cleared an old wording must never reach an edited post."""
        allows = self.decision is not None and self.decision.action == Action.ALLOW
        is_old = self.revision_id != self.post.revision_id
        return is_old and (allows or self.type == self.Type.SCORED)


class Endpoint(models.Model):
    class State(models.TextChoices):
        ON = "on"
        PAUSED = "paused"
        GONE = "gone"  # it answered 410

    source = models.ForeignKey(Source, models.PROTECT, related_name="endpoints")
    url = models.URLField(max_length=2000)
    types = models.JSONField()
    state = models.CharField(max_length=8, choices=State, default=State.ON)
    # A secret is made from its seed and the site's key, so the database alone cannot sign.
    seed = models.UUIDField(default=uuid4)
    old_seed = models.UUIDField(null=True)
    rotated_at = models.DateTimeField(null=True)
    failing_since = models.DateTimeField(null=True)
    lease_token = models.UUIDField(null=True)
    leased_until = models.DateTimeField(default=timezone.now)
    created_at = models.DateTimeField(default=timezone.now)


class Delivery(models.Model):
    """One event for one endpoint."""

    class State(models.TextChoices):
        PENDING = "pending", _("Waiting")
        DELIVERED = "delivered", _("Delivered")
        FAILED = "failed", _("Given up")
        OUTDATED = "outdated", _("Outdated by an edit")

    endpoint = models.ForeignKey(
        Endpoint, models.CASCADE, related_name="deliveries", db_index=False
    )
    event = models.ForeignKey(Outbox, models.PROTECT, null=True, related_name="+")  # null in a test
    uid = models.UUIDField(default=uuid4)  # its event's
    state = models.CharField(max_length=16, choices=State, default=State.PENDING)
    failures = models.PositiveSmallIntegerField(default=0)  # since it was queued or replayed
    attempts = models.JSONField(default=list)  # the latest few
    due_at = models.DateTimeField(default=timezone.now)  # or when it ended
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (
            models.Index(fields=("endpoint", "state", "due_at", "id"), name="due_deliveries"),
            models.Index(fields=("endpoint", "-id"), name="latest_deliveries"),
        )
