"""These hold ids and codes, never a post's text, so that erasing a post leaves them whole."""

from django.db import models
from django.utils import timezone

from moderation.models.people import User
from moderation.models.posts import Post
from moderation.models.work import Decision


class Event(models.Model):
    class Kind(models.TextChoices):
        USER_ADDED = "user.added"
        USER_CHANGED = "user.changed"
        LINK_ISSUED = "user.link_issued"
        KEY_ADDED = "key.added"
        KEY_REVOKED = "key.revoked"
        TERM_SAVED = "term.saved"
        POLICY_SET = "policy.set"
        POST_EDITED = "post.edited"
        SCORING_FAILED = "scoring.failed"
        DECIDED = "post.decided"
        ESCALATED = "post.escalated"
        REOPENED = "post.reopened"
        EXPORTED = "labels.exported"

    kind = models.CharField(max_length=32, choices=Kind)
    user = models.ForeignKey(User, models.PROTECT, null=True)
    post = models.ForeignKey(Post, models.PROTECT, null=True, related_name="events")
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)


class Outbox(models.Model):
    """A decision that its source is owed word of, from the decision's `announce_at` on."""

    post = models.ForeignKey(Post, models.PROTECT)
    decision = models.OneToOneField(Decision, models.PROTECT)
    created_at = models.DateTimeField(default=timezone.now)
