"""How far the votes behind an export's labels agree."""

from collections import Counter
from itertools import groupby
from typing import Any

from django.db.models import QuerySet

from annotations.agreement import krippendorff_alpha
from annotations.formats.card import Agreement
from annotations.label import Label
from annotations.models import StoredLabel

QUESTIONS = ("verdict", "hate", "offensive")


def agreement_of(votes: QuerySet[StoredLabel]) -> list[Agreement]:
    post = ("example_id", "origin", "reference")
    rows = votes.order_by(*post).values_list(*post, "value").iterator(2000)
    # Posts with the same answers are counted together, which keeps the memory flat.
    units: dict[str, Counter[tuple[Any, ...]]] = {question: Counter() for question in QUESTIONS}
    for _, group in groupby(rows, key=lambda row: row[:-1]):
        labels = [Label.from_json(row[-1]) for row in group]
        for question, counts in units.items():
            answers = [each for label in labels if (each := getattr(label, question)) is not None]
            if len(answers) > 1:
                counts[tuple(sorted(answers))] += 1
    return [
        Agreement(question, counts.total(), krippendorff_alpha(counts))
        for question, counts in units.items()
    ]
