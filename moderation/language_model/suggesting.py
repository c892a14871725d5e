"""Have the language model draft a label for the next waiting post."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from annotations.label import TERM_FIELDS, Label
from annotations.language import OTHER
from annotations.models import Term
from annotations.taxonomy import Taxonomy
from inference.language_model.client import LanguageModelError
from inference.language_model.suggestions import suggest
from moderation.language_model.shots import labelled_shots
from moderation.models import LanguageModel, Queue, Revision, Suggestion, Task
from moderation.models.work import IS_PRESENT
from moderation.review.order import riskiest_first

# A post that the model always fails on must not keep the others waiting.
FIRST_PAUSE, MOST_DOUBLINGS = timedelta(minutes=1), 10


def next_to_suggest() -> Revision | None:
    """In the desk's order, and one for a post and its copies, since one decision settles those."""
    queues = list(Queue.objects.filter(has_suggestions=True).values_list("id", flat=True))
    if not queues:
        return None
    is_asked = Q(revision__suggestion__retry_at__gt=timezone.now())
    is_asked |= Q(revision__suggestion__value__isnull=False)
    shown = Task.objects.filter(
        IS_PRESENT,
        state=Task.State.WAITING,
        kind=Task.Kind.REVIEW,
        queue__in=queues,
        revision__state=Revision.State.SCORED,
        revision__post__blind=False,
    )
    shown = shown.exclude(reason__in=Task.MEASURING).exclude(language=OTHER)
    # By its copies, and not among all that were asked, which would read the whole queue.
    asked = Exists(shown.filter(is_asked, copy_key=OuterRef("copy_key")))
    for line in (Task.Line.LIVE, Task.Line.COLLECTION):
        if task := (riskiest_first(line) & shown).exclude(asked).select_related("revision").first():
            return task.revision
    return None


def suggest_for(revision: Revision, model: LanguageModel) -> None:
    """Raises LanguageModelError, having put the post off."""
    shots = labelled_shots(revision.language, model.shots)
    try:
        label = ask(model, revision.text, shots)
    except LanguageModelError:
        _store(revision, model, None)
        raise
    _store(revision, model, label)


def ask(model: LanguageModel, text: str, shots: list[tuple[str, Label]]) -> Label:
    taxonomy, meanings = described_terms()
    return suggest(model.endpoint, text, taxonomy, shots, meanings=meanings)


def described_terms() -> tuple[Taxonomy, dict[str, str]]:
    """The site's own, and what its admins say that they mean."""
    terms = Term.objects.filter(retired=False)
    keys = {kind: tuple(term.key for term in terms if term.kind == kind) for kind in TERM_FIELDS}
    return Taxonomy(**keys), {term.key: meaning_of(term) for term in terms}


def meaning_of(term: Term) -> str:
    return str(term.descriptions.get("en") or term.description)


@transaction.atomic
def _store(revision: Revision, model: LanguageModel, label: Label | None) -> None:
    # The settings may have changed during the request, or the post been erased.
    held = LanguageModel.objects.select_for_update().filter(lease_token=model.lease_token)
    if not held.exists() or not Revision.objects.filter(pk=revision.pk, post__erased_at=None):
        return
    suggestion = Suggestion.objects.filter(revision=revision).first() or Suggestion()
    suggestion.revision, suggestion.model = revision, model.name
    if label:
        suggestion.value, suggestion.retry_at = label.to_json(), None
    else:
        pause = FIRST_PAUSE * 2 ** min(suggestion.failures, MOST_DOUBLINGS)
        suggestion.retry_at = timezone.now() + pause
        suggestion.failures += 1
    suggestion.save()
