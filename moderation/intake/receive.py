"""Take posts in: new ones, edits, and retries that change nothing."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Literal, NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from annotations.database.prepared import Update, prepared, prepared_update
from annotations.database.rows import insert, new, save
from annotations.digests import digest
from annotations.language import language_of
from moderation.intake.folding import fold
from moderation.intake.queueing import queue_wordings
from moderation.models import Post, Revision, Source, Task
from moderation.privacy.marks import forget_erased_parents
from moderation.supervision.checks import is_drawn
from moderation.triage.controls import hold_controls, read_controls

MAX_TEXT = 50_000
MAX_POSTS = 1_000

Outcome = Literal["created", "edited", "unchanged", "withdrawn", "erased"]


class Incoming(NamedTuple):
    id: str
    text: str
    language: str = ""
    author: str = ""
    thread_id: str = ""
    thread_title: str = ""
    parent_text: str = ""
    url: str = ""
    created_at: datetime | None = None
    edited_at: datetime | None = None
    reports: int = 0


def receive(
    source: Source, rows: Sequence[Incoming], *, is_imported: bool = False
) -> list[Outcome]:
    """All of the rows are stored, or none."""
    now = timezone.now()
    wordings = [_wording(row, now, is_imported) for row in rows]
    with transaction.atomic():
        # One request per source at a time, so that two copies of a new post cannot both be new.
        _lock_source(source)
        posts = {}
        if stored := _stored(source, {row.id for row in rows}):
            hold_controls()
            posts = {post.external_id: post for post in _lock_posts(stored)}
        current = {key: post.revision for key, post in posts.items()}
        history = _history(stored)
        is_platform = source.kind == Source.Kind.PLATFORM
        blind_percent = read_controls().blind_percent * is_platform
        outcomes: list[Outcome] = []
        fresh, touched = [], []
        for row, wording in zip(rows, wordings, strict=True):
            if row.id not in posts:
                posts[row.id] = _post(source, row, blind=is_drawn(blind_percent))
            post, earlier = posts[row.id], history[row.id]
            if post.erased_at:
                outcomes.append("erased")
                continue
            outcome = _classify(row, wording.digest, post, earlier)
            if outcome in ("created", "edited"):
                post.withdrawn_at = None
                wording.post = post
                _keep_context(wording, current.get(row.id))
                current[row.id] = wording
                earlier.append(wording.digest)
                fresh.append(wording)
            if _catch_up(post, row) and post.pk:
                touched.append(post)
            outcomes.append(outcome)
        insert(post for post in posts.values() if not post.pk)
        save(touched, "reports", "edited_at")
        _mark_stale([post.revision_id for post in touched])
        if fresh:
            if replies := [each for each in fresh if each.parent_text]:
                forget_erased_parents(source.pk, replies)
            edits = [w for w, each in zip(wordings, outcomes, strict=True) if each == "edited"]
            queue_wordings(fresh, edits)
    return outcomes


def _classify(row: Incoming, wording: str, post: Post, earlier: Sequence[str]) -> Outcome:
    if not earlier:
        return "created"
    if post.withdrawn_at:
        # Anything but a later edit may be a late retry, which must not bring it back.
        since = max(post.withdrawn_at, post.edited_at or post.withdrawn_at)
        is_later = row.edited_at and row.edited_at > since
        return "edited" if is_later and not post.erasure_due else "withdrawn"
    written_at = row.edited_at or row.created_at
    if wording == earlier[-1] or (written_at and post.edited_at and written_at < post.edited_at):
        return "unchanged"
    # An earlier wording is a late retry, unless its time shows that the author went back to it.
    if wording in earlier and row.edited_at in (None, post.edited_at):
        return "unchanged"
    return "edited"


def _keep_context(wording: Revision, before: Revision | None) -> None:
    """An edit need not repeat what the post replies to."""
    for field in ("thread_title", "parent_text", "parent_digest", "url") if before else ():
        setattr(wording, field, getattr(wording, field) or getattr(before, field))


def _catch_up(post: Post, row: Incoming) -> bool:
    """Both only ever rise, so that a late retry cannot take them back."""
    before = post.reports, post.edited_at
    post.reports = max(post.reports, row.reports)
    post.edited_at = max(filter(None, (post.edited_at, row.edited_at)), default=None)
    return before != (post.reports, post.edited_at)


def _history(posts: Collection[int]) -> defaultdict[str, list[str]]:
    """The digests of each post's wordings, oldest first."""
    history = defaultdict(list)
    for external_id, wording in _wordings_of(posts):
        history[external_id].append(wording)
    return history


def _post(source: Source, row: Incoming, *, blind: bool) -> Post:
    return new(
        Post,
        source=source,
        external_id=row.id,
        author=row.author,
        thread_id=row.thread_id,
        created_at=row.created_at,
        blind=blind,
    )


def _wording(row: Incoming, now: datetime, is_imported: bool) -> Revision:
    return new(
        Revision,
        text=row.text,
        digest=digest(row.text),
        folded=fold(row.text),
        language=language_of(row.text, row.language),
        thread_title=row.thread_title,
        parent_text=row.parent_text,
        parent_digest=digest(row.parent_text) if row.parent_text else None,
        url=row.url,
        is_imported=is_imported,
        edited_at=row.edited_at,
        received_at=now,
        leased_until=now,
    )


@prepared
def _lock_source(source: Source) -> QuerySet[Source, tuple[int]]:
    return Source.objects.select_for_update(no_key=True).filter(pk=source.pk).values_list("id")


@prepared
def _stored(source: Source, ids: Collection[str]) -> QuerySet[Post, int]:
    return Post.objects.filter(source=source, external_id__in=ids).values_list("id", flat=True)


@prepared
def _lock_posts(ids: Collection[int]) -> QuerySet[Post]:
    posts = Post.objects.filter(pk__in=ids).select_related("revision").order_by("id")
    return posts.select_for_update(no_key=True, of=["self"])


@prepared
def _wordings_of(posts: Collection[int]) -> QuerySet[Revision, tuple[str, str]]:
    revisions = Revision.objects.filter(post__in=posts).order_by("id")
    return revisions.values_list("post__external_id", "digest")


@prepared_update
def _mark_stale(revisions: Collection[int | None]) -> Update:
    """Reports raise a post, and bring it back from automation."""
    return Task.of_posts.filter(revision__in=revisions), {"stale": True}
