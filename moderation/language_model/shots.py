"""The labelled posts that a language model is shown. None is a dev or a test text."""

from itertools import islice, zip_longest
from random import sample

from django.db.models import QuerySet
from django.db.models.functions import Length

from annotations.label import Label
from annotations.models import StoredLabel, Term
from annotations.splits import TRAIN
from annotations.store import settled_labels
from inference.language_model.writing import LONGEST_POST
from moderation.find.terms import names_term

MOST_SHOTS = 12
WRITING_SHOTS, DRAWN_FROM = 5, 200


def labelled_shots(language: str, count: int) -> list[tuple[str, Label]]:
    """The newest of each verdict in turn. Abuse without spans would teach it to give none."""
    marked = _showable(language).filter(value__spans__0__isnull=False)
    kinds = (
        marked.filter(value__hate=True),
        _showable(language).filter(value__offensive=False),
        marked.filter(value__hate=False),
    )
    turns = zip_longest(*(own.values_list("example__text", "value")[:count] for own in kinds))
    rows = (row for turn in turns for row in turn if row)
    return [(text, Label.from_json(value)) for text, value in islice(rows, count)]


def shots_of(term: Term, language: str) -> list[str]:
    """Others each time, or every batch would read alike."""
    own = _showable(language).filter(names_term("value", term.kind, term.key))
    texts = list(set(own.values_list("example__text", flat=True)[:DRAWN_FROM]))
    return sample(texts, min(WRITING_SHOTS, len(texts)))


def _showable(language: str) -> QuerySet[StoredLabel]:
    real = settled_labels().filter(
        example__split=TRAIN, example__language=language, example__synthetic=False
    )
    short = real.alias(length=Length("example__text")).filter(length__lte=LONGEST_POST)
    return short.exclude(method=StoredLabel.Method.BULK).order_by("-id")
