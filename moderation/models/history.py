"""These hold ids and codes, never a post's text, so that erasing a post leaves them whole."""

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from moderation.models.people import User
from moderation.models.posts import Post


class Event(models.Model):
    """Append-only: the database refuses to change or delete one."""

    class Kind(models.TextChoices):
        USER_ADDED = "user.added", _("Person added")
        USER_CHANGED = "user.changed", _("Role or access changed")
        LINK_ISSUED = "user.link_issued", _("Password link issued")
        KEY_ADDED = "key.added", _("Key added")
        KEY_ROTATED = "key.rotated", _("Key rotated")
        KEY_REVOKED = "key.revoked", _("Key revoked")
        WEBHOOK_SAVED = "webhook.saved", _("Webhook saved")
        WEBHOOK_ROTATED = "webhook.rotated", _("Webhook's secret replaced")
        WEBHOOK_REPLAYED = "webhook.replayed", _("Webhook's events replayed")
        WEBHOOK_GONE = "webhook.gone", _("Webhook stopped by its receiver")
        WEBHOOK_REMOVED = "webhook.removed", _("Webhook deleted")
        SIGNED_IN = "user.signed_in", _("Signed in")
        SIGN_IN_FAILED = "user.sign_in_failed", _("Sign-in refused")
        SIGNED_OUT = "user.signed_out", _("Signed out")
        PASSWORD_SET = "user.password_set", _("Password set")
        MODEL_DEPLOYED = "model.deployed", _("Model put live")
        MODEL_ROLLED_BACK = "model.rolled_back", _("Model rolled back")
        MODEL_DISCARDED = "model.discarded", _("Candidate discarded")
        LANGUAGE_MODEL_SET = "language_model.set", _("Language model saved")
        LANGUAGE_MODEL_REMOVED = "language_model.removed", _("Language model removed")
        COMMISSIONED = "synthetic.requested", _("Synthetic examples requested")
        TRAINING_STARTED = "training.started", _("Training started")
        TRAINING_CANCELLED = "training.cancelled", _("Training cancelled")
        LABEL_CONFIRMED = "label.confirmed", _("Doubtful label confirmed")
        LABEL_WITHDRAWN = "label.withdrawn", _("Doubtful label withdrawn")
        TERM_SAVED = "term.saved", _("Term saved")
        QUEUE_SAVED = "queue.saved", _("Queue saved")
        ROUTES_CHANGED = "routes.changed", _("Routing changed")
        CONTROLS_SET = "controls.set", _("Settings changed")
        SURVEY_DRAWN = "survey.drawn", _("Sample drawn")
        RULING_MADE = "ruling.made", _("Rule or bulk decision made")
        RULING_ENDED = "ruling.ended", _("Rule ended")
        RULING_REVERSED = "ruling.reversed", _("Rule or bulk decision reversed")
        WATCH_ADDED = "watch.added", _("Watch added")
        WATCH_ENDED = "watch.ended", _("Watch ended")
        POST_EDITED = "post.edited", _("Edited by its author")
        WITHDRAWN = "post.withdrawn", _("Deleted by its author")
        SCORING_FAILED = "scoring.failed", _("Scoring failed")
        DECIDED = "post.decided", _("Decided")
        VOTED = "post.voted", _("Voted")
        UPHELD = "decision.upheld", _("Upheld")
        OVERTURNED = "decision.overturned", _("Overturned")
        APPEALED = "decision.appealed", _("Appealed")
        GOLD_MARKED = "gold.marked", _("Marked as gold")
        GOLD_UNMARKED = "gold.unmarked", _("No longer gold")
        GOLD_ANSWERED = "gold.answered", _("Gold post answered")
        ESCALATED = "post.escalated", _("Escalated")
        CLOSED = "post.closed", _("Closed unreviewed")
        REOPENED = "post.reopened", _("Reopened")
        ERASED = "post.erased", _("Erased")
        HELD = "post.held", _("Legal hold placed")
        HOLD_LIFTED = "post.hold_lifted", _("Legal hold lifted")
        ERASURE_HELD = "post.erasure_held", _("Erasure put off by a hold")
        EXPORTED = "labels.exported", _("Labels exported")
        EXPORT_DOWNLOADED = "export.downloaded", _("Export downloaded")
        EXPORT_DELETED = "export.deleted", _("Export deleted")
        DATASET_FROZEN = "dataset.frozen", _("Dataset frozen")
        IMPORTED = "file.imported", _("File imported")
        RESTORED = "site.restored", _("Restored from a backup")

    kind = models.CharField(max_length=32, choices=Kind)
    user = models.ForeignKey(User, models.PROTECT, null=True)
    post = models.ForeignKey(Post, models.PROTECT, null=True, related_name="events")
    details = models.JSONField(default=dict)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (models.Index(fields=("kind", "-id"), name="by_kind"),)


class ErasedAlias(models.Model):
    """A keyed hash of what an older export calls an erased post."""

    mark = models.CharField(max_length=64, primary_key=True)


class Alert(models.Model):
    """When supervisors were last told of something, so that they are not told every minute."""

    class Kind(models.TextChoices):
        THREAT = "threat", _("A threat is waiting")
        SPIKE = "spike", _("Posts are arriving much faster than usual")
        TARGET = "target", _("A queue has missed its time target")
        WEBHOOK = "webhook", _("A webhook is failing")

    kind = models.CharField(max_length=16, choices=Kind, primary_key=True)
    sent_at = models.DateTimeField()
