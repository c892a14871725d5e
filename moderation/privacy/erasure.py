"""Erase posts. Their ids, decisions and events stay; their words and authors go."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from annotations.digests import digest
from moderation.exports.jobs import discard_exports
from moderation.find import text_index
from moderation.imports.uploads import discard_previews
from moderation.intake.withdrawal import withdraw
from moderation.models import (
    Appeal,
    Audit,
    Controls,
    Event,
    Outbox,
    Post,
    Report,
    Review,
    Revision,
    Source,
    Task,
    User,
)
from moderation.pacing import breathe
from moderation.privacy.exported import remember_aliases
from moderation.privacy.labels import erase_labels, labels_of
from moderation.privacy.marks import mark_of
from moderation.privacy.scrubbing import scrub
from moderation.review.outcomes import cancel_open
from moderation.triage.controls import hold_controls
from moderation.webhooks.outbox import announce

# Wiping one post from a large text index holds the write lock for about 40 ms.
AT_ONCE = 25 if text_index.is_available() else 500

Cause = Literal["source", "admin", "retention"]


@dataclass
class Erased:
    erased: int = 0
    held: int = 0


def erase(posts: QuerySet[Post], *, cause: Cause, by: User | None = None) -> Erased:
    """A held post is noted, and erased when its hold is lifted."""
    ids = list(posts.filter(erased_at=None).order_by("id").values_list("id", flat=True))
    counts = Erased()
    for start in range(0, len(ids), AT_ONCE):
        if start:
            breathe()
        some = ids[start : start + AT_ONCE]
        _erase_some(some + (_twins(some) if cause != "retention" else []), cause, by, counts)
    scrub()
    return counts


def _twins(ids: Sequence[int]) -> list[int]:
    """The same posts, by id and text, where a researcher has imported them."""
    own = Revision.objects.filter(post__in=ids)
    same = own.filter(post__external_id=OuterRef("post__external_id"), digest=OuterRef("digest"))
    collected = Revision.objects.filter(
        post__source__kind=Source.Kind.COLLECTION,
        post__external_id__in=own.values("post__external_id"),
    )
    return list(collected.filter(Exists(same)).values_list("post", flat=True))


@transaction.atomic
def _erase_some(ids: Sequence[int], cause: Cause, by: User | None, counts: Erased) -> None:
    hold_controls()
    locked = Post.objects.filter(pk__in=ids, erased_at=None).select_for_update(
        no_key=True, of=["self"]
    )
    posts = list(locked.select_related("source").order_by("id"))
    free = [post for post in posts if not post.held]
    put_off = [post for post in posts if post.held and cause != "retention"]
    counts.erased += len(free)
    counts.held += len(put_off)
    Post.objects.filter(pk__in=[post.pk for post in put_off]).update(erasure_due=True)
    Event.objects.bulk_create(
        Event(kind=kind, user=by, post=post, details={"cause": cause})
        for kind, own in ((Event.Kind.ERASED, free), (Event.Kind.ERASURE_HELD, put_off))
        for post in own
    )
    if put_off and cause == "source":
        withdraw(Post.objects.filter(pk__in=[post.pk for post in put_off]))
    if not free:
        return
    revisions = list(Revision.objects.filter(post__in=free).only("text", "post", "received_at"))
    texts = {revision.text for revision in revisions}
    Post.objects.filter(pk__in=[post.pk for post in free]).update(
        erased_at=timezone.now(), erasure_due=False, author=""
    )
    is_asked_for = cause != "retention"
    labels = labels_of(free, revisions, nameless=is_asked_for)
    labels += remember_aliases(free, revisions, labels)
    discard_exports(labels, since=min(revision.received_at for revision in revisions))
    erase_labels(labels, revisions)
    _erase_wordings(revisions)
    Report.objects.filter(post__in=free).delete()
    # A decision outlives its post's text: taking it back would put removed posts up again.
    news = [post.pk for post in free if is_asked_for or not (post.decision_id or post.withdrawn_at)]
    announce(Post.objects.filter(pk__in=news), Outbox.Type.CLOSED, Outbox.Cause.ERASED)
    _erase_from_replies(texts, {post.source_id for post in free})
    Controls.objects.update(unscrubbed=True)
    if is_asked_for:
        transaction.on_commit(lambda: discard_previews(texts, by=by))


def _erase_from_replies(texts: set[str], sources: set[int]) -> None:
    replies = Revision.objects.filter(parent_digest__in=[*map(digest, texts)], post__held=False)
    own = [pk for pk, source in replies.values_list("id", "post__source") if source in sources]
    Revision.objects.filter(pk__in=own).update(parent_text="", parent_digest=None)


def _erase_wordings(revisions: Sequence[Revision]) -> None:
    for revision in revisions:
        revision.digest = mark_of(revision.text)
    Revision.objects.bulk_update(revisions, ["digest"])
    text_index.unindex([each.pk for each in revisions])
    blanks = dict.fromkeys(("text", "folded", "thread_title", "parent_text", "url"), "")
    # Without its token, a worker that is scoring the post stores nothing.
    Revision.objects.filter(pk__in=[each.pk for each in revisions]).update(
        state=Revision.State.ERASED, lease_token=None, parent_digest=None, **blanks
    )
    tasks = Task.objects.filter(revision__in=revisions)
    cancel_open(tasks)
    tasks.update(copy_key="", subjects="")
    Review.objects.filter(task__revision__in=revisions).update(note="")
    Audit.objects.filter(decision__revision__in=revisions).update(reason="")
    Appeal.objects.filter(revision__in=revisions).update(reason="")
