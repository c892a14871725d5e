"""Synthetic posts of a rare class. They wait in a queue of their own for people to label."""

from collections.abc import Sequence
from itertools import count
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from annotations.digests import copy_digest
from annotations.models import Example, Term
from annotations.store import store_examples
from inference.language_model.client import Endpoint, LanguageModelError
from inference.language_model.prompts import described
from inference.language_model.writing import write_posts
from moderation.intake.receive import Incoming, receive
from moderation.language_model.shots import shots_of
from moderation.language_model.suggesting import meaning_of
from moderation.models import Commission, Event, LanguageModel, Queue, Source, User
from moderation.triage.controls import hold_controls
from moderation.triage.queues import save_queue

State = Commission.State

MOST_WANTED = 500
# Few enough for a small local model to write within the deadline.
AT_ONCE = 5
MOST_FAILURES = 5
NAME = "Synthetic examples"
NOTHING_NEW = "nothing_new"
_CLASSES = {"categories": "abuse of the category", "targets": "hate speech whose target is"}


def open_commissions() -> QuerySet[Commission]:
    return Commission.objects.filter(state=State.OPEN).order_by("id")


@transaction.atomic
def commission(term: Term, language: str, wanted: int, *, by: User | None) -> Commission:
    """Raises ValidationError."""
    hold_controls()
    if not LanguageModel.objects.exists():
        raise ValidationError(_("No language model is set. An admin sets one under Settings."))
    _open_queue(by)
    made = Commission.objects.create(term=term, language=language, wanted=wanted, user=by)
    details = {"commission": made.pk, "term": term.key, "language": language, "wanted": wanted}
    Event.objects.create(kind=Event.Kind.COMMISSIONED, user=by, details=details)
    return made


def cancel(id: int) -> None:
    """What is already written stays."""
    open_commissions().filter(pk=id).update(state=State.CANCELLED)


def write_some(job: Commission, endpoint: Endpoint) -> None:
    """One request. Raises LanguageModelError, having noted it."""
    term, language = job.term, job.language
    description = f"{_CLASSES[term.kind]} {described(term.key, {term.key: meaning_of(term)})}"
    wanted, shots = min(AT_ONCE, job.wanted - job.written), shots_of(term, language)
    try:
        texts = write_posts(endpoint, description, language, wanted, shots)
    except LanguageModelError as error:
        # While the server is down, the request waits for it.
        if not error.is_outage:
            _store(job.pk, [], error.fault)
        raise
    _store(job.pk, texts, NOTHING_NEW)


@transaction.atomic
def _store(id: int, texts: Sequence[str], fault: str) -> None:
    """`fault` is what to blame if none of the texts is new."""
    hold_controls()
    # Read afresh, since the command and the worker may both be writing for it.
    if not (job := open_commissions().select_for_update().filter(pk=id).first()):
        return
    if fresh := _unseen(texts)[: job.wanted - job.written]:
        # Marked now, so that no copy can reach the test split while the post waits for its label.
        store_examples(dict.fromkeys(fresh, job.language), synthetic=fresh)
        rows = [Incoming(uuid4().hex, text, job.language) for text in fresh]
        receive(Source.objects.get(kind=Source.Kind.SYNTHETIC), rows, is_imported=True)
        job.written, job.failures, job.fault = job.written + len(fresh), 0, ""
    else:
        job.failures, job.fault = job.failures + 1, fault
    if job.written == job.wanted or job.failures == MOST_FAILURES:
        job.state = State.FAILED if job.failures else State.DONE
    job.save()


def _unseen(texts: Sequence[str]) -> list[str]:
    """A model may recite a public test set, or repeat itself."""
    by_copy = {copy_digest(text): text for text in texts}
    stored = Example.objects.filter(copy_digest__in=by_copy).values_list("copy_digest", flat=True)
    return [text for key, text in by_copy.items() if key not in stored]


def _open_queue(by: User | None) -> None:
    source, is_new = Source.objects.get_or_create(kind=Source.Kind.SYNTHETIC, name=NAME)
    if is_new:
        names = (f"{NAME} {number}" if number > 1 else NAME for number in count(1))
        name = next(name for name in names if not Queue.objects.filter(name=name).exists())
        save_queue(Queue(name=name, collection=source, has_suggestions=True), (), by=by)
