"""These hold ids and codes, never a post's text, so that erasing a post leaves them whole."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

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
        QUEUE_SAVED = "queue.saved"
        ROUTES_CHANGED = "routes.changed"
        CONTROLS_SET = "controls.set"
        SURVEY_DRAWN = "survey.drawn"
        RULING_MADE = "ruling.made"
        RULING_ENDED = "ruling.ended"
        RULING_REVERSED = "ruling.reversed"
        WATCH_ADDED = "watch.added"
        WATCH_ENDED = "watch.ended"
        POST_EDITED = "post.edited"
        SCORING_FAILED = "scoring.failed"
        DECIDED = "post.decided"
        ESCALATED = "post.escalated"
        CLOSED = "post.closed"
        REOPENED = "post.reopened"
        DATASET_FROZEN = "dataset.frozen"
        EXPORT_DOWNLOADED = "export.downloaded"
        EXPORT_DELETED = "export.deleted"
        IMPORTED = "file.imported"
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


class Alert(models.Model):
    """When supervisors were last told of something, so that they are not told every minute."""

    class Kind(models.TextChoices):
        THREAT = "threat", _("A threat is waiting")
        SPIKE = "spike", _("Posts are arriving much faster than usual")
        TARGET = "target", _("A queue has missed its time target")

    kind = models.CharField(max_length=16, choices=Kind, primary_key=True)
    sent_at = models.DateTimeField()
