from typing import TYPE_CHECKING

from django.db import models
from django.db.models import Q
from django.utils import timezone

from annotations.language import LANGUAGES, OTHER
from inference.models import ModelVersion
from moderation.models.people import Source

if TYPE_CHECKING:
    from moderation.models.work import Decision


class Post(models.Model):
    source = models.ForeignKey(Source, models.PROTECT, db_index=False)
    external_id = models.CharField(max_length=200)
    author = models.CharField(max_length=200, blank=True)
    thread_id = models.CharField(max_length=200, blank=True)
    blind = models.BooleanField(default=False)  # drawn at random, to be reviewed without the model
    reports = models.PositiveIntegerField(default=0)
    held = models.BooleanField(default=False)  # for legal reasons, so that nothing erases it
    erasure_due = models.BooleanField(default=False)  # asked for while it was held
    erased_at = models.DateTimeField(null=True)
    withdrawn_at = models.DateTimeField(null=True)  # its author deleted it
    created_at = models.DateTimeField(null=True)
    edited_at = models.DateTimeField(null=True)
    revision = models.OneToOneField("Revision", models.PROTECT, null=True, related_name="+")
    decision = models.OneToOneField("Decision", models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = (models.UniqueConstraint(fields=("external_id", "source"), name="post_id"),)
        indexes = (
            models.Index(fields=("author", "-id"), name="by_author"),
            models.Index(fields=("thread_id", "-id"), name="by_thread"),
            models.Index(fields=("id",), condition=Q(blind=True), name="random_share"),
            models.Index(fields=("id",), condition=Q(held=True), name="held_posts"),
            models.Index(fields=("id",), condition=Q(erased_at=None), name="unerased_posts"),
        )

    @property
    def announced_decision(self) -> Decision | None:
        """What the source may know: not a decision that is still in its grace for undoing."""
        decision = self.decision
        while decision and decision.announce_at > timezone.now():
            decision = decision.supersedes if decision.overrode else None
        return decision

    @property
    def hides_prediction(self) -> bool:
        return self.blind and not self.decision_id

    @property
    def state(self) -> str:
        if self.erased_at:
            return "erased"
        if self.withdrawn_at:
            return "withdrawn"
        if self.announced_decision:
            return "decided"
        if not self.revision or self.revision.state == Revision.State.WAITING:
            return "scoring"
        closed = any(task.state == task.State.UNREVIEWED for task in self.revision.tasks.all())
        return "unreviewed" if closed else "queued"


class Report(models.Model):
    """One user's report. The post's `reports` also counts those that came only as a number."""

    post = models.ForeignKey(Post, models.PROTECT, related_name="user_reports", db_index=False)
    reporter = models.CharField(max_length=64)  # a keyed hash
    reason = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("post", "reporter"), name="one_report"),)


class Revision(models.Model):
    """One wording of a post, exactly as it came."""

    class State(models.TextChoices):
        WAITING = "waiting"
        SCORED = "scored"
        FAILED = "failed"
        ERASED = "erased"

    post = models.ForeignKey(Post, models.PROTECT, related_name="revisions")
    text = models.TextField()
    digest = models.CharField(max_length=64)  # keyed, once the text is erased
    folded = models.TextField()  # for search
    language = models.CharField(max_length=8, choices=LANGUAGES)
    thread_title = models.TextField(blank=True)
    parent_text = models.TextField(blank=True)
    parent_digest = models.CharField(max_length=64, null=True)  # so that erasure finds its replies
    url = models.URLField(max_length=2000, blank=True)
    edited_at = models.DateTimeField(null=True)
    received_at = models.DateTimeField(default=timezone.now)

    state = models.CharField(max_length=8, choices=State, default=State.WAITING)
    is_imported = models.BooleanField(default=False)  # so it is scored after live posts
    attempts = models.PositiveSmallIntegerField(default=0)
    lease_token = models.UUIDField(null=True)
    leased_until = models.DateTimeField(default=timezone.now)
    prediction = models.OneToOneField("Prediction", models.PROTECT, null=True, related_name="+")

    class Meta:
        indexes = (
            models.Index(
                fields=("is_imported", "id"), condition=Q(state="waiting"), name="to_score"
            ),
            models.Index(fields=("digest",), condition=Q(state="erased"), name="erased_texts"),
            models.Index(
                fields=("parent_digest",), condition=Q(parent_digest__isnull=False), name="replies"
            ),
        )

    @property
    def language_supported(self) -> bool:
        return self.language != OTHER


class Prediction(models.Model):
    revision = models.ForeignKey(
        Revision, models.PROTECT, related_name="predictions", db_index=False
    )
    version = models.ForeignKey(ModelVersion, models.PROTECT, db_index=False)
    value = models.JSONField()  # a label and its scores
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (
            models.UniqueConstraint(
                fields=("revision", "version"), name="one_prediction_a_version"
            ),
        )
