"""A worker's lease on posts to score. The database is the truth; a message is only a wake-up."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Length
from django.utils import timezone

from annotations.database.prepared import Update, prepared, prepared_update
from moderation.models import Event, Revision, Task

LEASE = timedelta(seconds=45)
BATCH_POSTS = 256
BATCH_CHARACTERS = 100_000
MAX_ATTEMPTS = 3


def unleased(now: datetime) -> QuerySet[Revision]:
    waiting = Revision.objects.filter(state=Revision.State.WAITING, leased_until__lte=now)
    return waiting.order_by("is_imported", "id")


def is_any_unleased() -> bool:
    return bool(_first_unleased(timezone.now()))


@transaction.atomic
def lease_batch() -> list[Revision]:
    """The oldest unscored posts, and live ones apart from imported ones and before them.

    One that was tried before comes alone, in case it is the cause.
    """
    now = timezone.now()
    candidates = _lock_candidates(now, most=BATCH_POSTS)
    while hopeless := [pk for pk, attempts, *_ in candidates if attempts >= MAX_ATTEMPTS]:
        _give_up(hopeless)
        candidates = _lock_candidates(now, most=BATCH_POSTS)

    chosen: list[int] = []
    characters = 0
    for pk, attempts, length, is_imported in candidates:
        characters += length
        if chosen and (
            attempts or characters > BATCH_CHARACTERS or is_imported != candidates[0][-1]
        ):
            break
        chosen.append(pk)
        if attempts:
            break
    _lease(chosen, uuid4(), now + LEASE)
    return _to_score(chosen)


def lock_still_leased(batch: Sequence[Revision]) -> set[int]:
    return set(_lock_leased([each.pk for each in batch], batch[0].lease_token))


def release(batch: Sequence[Revision], *, to_blame: bool) -> None:
    attempts = F("attempts") - (0 if to_blame else 1)
    held = _leased([each.pk for each in batch], batch[0].lease_token)
    held.update(lease_token=None, leased_until=timezone.now(), attempts=attempts)


@prepared
def _first_unleased(now: datetime) -> QuerySet[Revision, tuple[int]]:
    return unleased(now).values_list("id")[:1]


@prepared
def _lock_candidates(now: datetime, *, most: int) -> QuerySet[Revision, tuple[int, int, int, bool]]:
    waiting = unleased(now).select_for_update(skip_locked=True, no_key=True)
    return waiting.values_list("id", "attempts", Length("text"), "is_imported")[:most]


@prepared_update
def _lease(ids: Collection[int], token: UUID, until: datetime) -> Update:
    values = {"lease_token": token, "leased_until": until, "attempts": F("attempts") + 1}
    return Revision.objects.filter(pk__in=ids), values


@prepared
def _to_score(ids: Collection[int]) -> QuerySet[Revision]:
    return Revision.objects.filter(pk__in=ids).defer("parent_text", "folded").order_by("id")


def _leased(ids: Collection[int], token: UUID | None) -> QuerySet[Revision]:
    return Revision.objects.filter(pk__in=ids, lease_token=token)


@prepared
def _lock_leased(ids: Collection[int], token: UUID | None) -> QuerySet[Revision, int]:
    return _leased(ids, token).select_for_update(no_key=True).values_list("id", flat=True)


def _give_up(ids: Sequence[int]) -> None:
    revisions = Revision.objects.filter(pk__in=ids)
    revisions.update(state=Revision.State.FAILED, lease_token=None)
    Task.objects.filter(revision__in=ids, state=Task.State.UNSCORED).update(
        state=Task.State.WAITING, stale=True
    )
    Event.objects.bulk_create(
        Event(kind=Event.Kind.SCORING_FAILED, post_id=post, details={"revision": pk})
        for pk, post in revisions.values_list("id", "post_id")
    )
