"""A supervisor's watch terms and watched threads."""

from datetime import datetime, timedelta
from functools import lru_cache

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.database.prepared import prepared
from inference.words import find_words
from moderation.models import Event, Source, Task, User, WatchedThread, WatchTerm
from moderation.triage.controls import hold_controls, mark_stale
from moderation.watch.matching import IS_ADDRESS, Watchlist, term_words

MOST_TERMS = 500
LOOK_BACK = timedelta(days=3)


def active_terms() -> QuerySet[WatchTerm]:
    return WatchTerm.objects.filter(expires_at__gt=timezone.now()).select_related("category")


def active_threads() -> QuerySet[WatchedThread]:
    return WatchedThread.objects.filter(expires_at__gt=timezone.now())


def watchlist() -> Watchlist:
    """Built again only when it changes, since that is slow for hundreds of terms."""
    return _watchlist(tuple(_marks_of_terms(timezone.now())))


def watched_threads() -> set[tuple[int, str]]:
    """Each by its source and its id there."""
    return set(_threads(timezone.now()))


@transaction.atomic
def watch_term(term: WatchTerm) -> None:
    """Raises ValidationError."""
    hold_controls()
    words, terms = term_words(term.phrase), active_terms()
    is_wording = any(len(word) > 1 or not word.isascii() for word in words)
    if not is_wording or any(
        IS_ADDRESS(term.phrase, start) for start, _end in find_words(term.phrase)
    ):
        raise ValidationError(_("Give a word, a phrase or an emoji, without handles or links."))
    if any((term_words(other.phrase), other.language) == (words, term.language) for other in terms):
        raise ValidationError(_("That is already watched."))
    if len(terms) >= MOST_TERMS:
        raise ValidationError(_("At most 500 terms can be watched at once."))
    term.save()
    Event.objects.create(kind=Event.Kind.WATCH_ADDED, user=term.user, details={"term": term.pk})
    # The database cannot see through disguised spellings, so triage reads them all.
    mark_stale(Q(state=Task.State.WAITING) | Q(created_at__gt=timezone.now() - LOOK_BACK))


@transaction.atomic
def watch_thread(source: Source, thread_id: str, *, hours: int, by: User) -> None:
    hold_controls()
    values = {"expires_at": timezone.now() + timedelta(hours=hours), "user": by}
    thread, _new = WatchedThread.objects.update_or_create(
        source=source, thread_id=thread_id, has_ended=False, defaults=values
    )
    Event.objects.create(kind=Event.Kind.WATCH_ADDED, user=by, details={"thread": thread.pk})
    mark_stale(Q(revision__post__source=source, revision__post__thread_id=thread_id))


@transaction.atomic
def end_watch(watch: WatchTerm | WatchedThread, *, by: User | None) -> None:
    hold_controls()
    watch.expires_at, watch.has_ended = min(watch.expires_at, timezone.now()), True
    watch.save()
    is_term = isinstance(watch, WatchTerm)
    details = {"term" if is_term else "thread": watch.pk}
    Event.objects.create(kind=Event.Kind.WATCH_ENDED, user=by, details=details)
    reason = Task.Reason.WATCH_TERM if is_term else Task.Reason.THREAD
    mark_stale(Q(state=Task.State.WAITING, reason=reason))


def end_expired_watches() -> None:
    for kind in (WatchTerm, WatchedThread):
        for watch in kind.objects.filter(has_ended=False, expires_at__lte=timezone.now()):
            end_watch(watch, by=None)


@prepared
def _marks_of_terms(now: datetime) -> QuerySet[WatchTerm, tuple[int, str, str]]:
    """A term is never edited, but its category may be renamed. As text, these need no parsing."""
    marks = (Cast(name, TextField()) for name in ("created_at", "category__names"))
    return WatchTerm.objects.filter(expires_at__gt=now).order_by("id").values_list("id", *marks)


@lru_cache(1)
def _watchlist(marks: tuple[tuple[int, str, str], ...]) -> Watchlist:
    terms = WatchTerm.objects.filter(pk__in=[pk for pk, *_marks in marks])
    return Watchlist(terms.select_related("category"))


@prepared
def _threads(now: datetime) -> QuerySet[WatchedThread, tuple[int, str]]:
    return WatchedThread.objects.filter(expires_at__gt=now).values_list("source", "thread_id")
