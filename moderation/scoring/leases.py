"""A worker's lease on posts to score. The database is the truth; a message is only a wake-up."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import uuid4

from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Length
from django.utils import timezone

from moderation.models import Event, Revision, Task

LEASE = timedelta(seconds=45)
BATCH_POSTS = 256
BATCH_CHARACTERS = 100_000
MAX_ATTEMPTS = 3


def unleased() -> QuerySet[Revision]:
    return Revision.objects.filter(state=Revision.State.WAITING, leased_until__lte=timezone.now())


@transaction.atomic
def lease_batch() -> list[Revision]:
    """The oldest unscored posts, and live ones apart from imported ones and before them.

    One that was tried before comes alone, in case it is the cause.
    """
    waiting = unleased().select_for_update(skip_locked=True, no_key=True)
    sizes = waiting.order_by("is_imported", "id").values_list(
        "id", "attempts", Length("text"), "is_imported"
    )
    candidates = list(sizes[:BATCH_POSTS])
    while hopeless := [pk for pk, attempts, *_ in candidates if attempts >= MAX_ATTEMPTS]:
        _give_up(hopeless)
        candidates = list(sizes[:BATCH_POSTS])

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
    batch = Revision.objects.filter(pk__in=chosen)
    batch.update(
        lease_token=uuid4(), leased_until=timezone.now() + LEASE, attempts=F("attempts") + 1
    )
    return list(batch.defer("parent_text", "folded").order_by("id"))


def still_leased(batch: Sequence[Revision]) -> QuerySet[Revision]:
    return Revision.objects.filter(
        pk__in=[revision.pk for revision in batch], lease_token=batch[0].lease_token
    )


def release(batch: Sequence[Revision], *, to_blame: bool) -> None:
    attempts = F("attempts") - (0 if to_blame else 1)
    still_leased(batch).update(lease_token=None, leased_until=timezone.now(), attempts=attempts)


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
