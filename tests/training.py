"""Labels with a made-up slur, and stand-ins for models, for the tests of retraining."""

from dataclasses import replace
from itertools import product
from random import Random

from django.utils import timezone

from annotations.imported import ImportedLabel, store_imported
from annotations.label import HARMLESS, Label, Span
from inference.decoding import Prediction

SLUR = "zorpy"
OPENINGS = ["My", "Our", "That", "The new", "Your", "Her", "His", "Their"]
PEOPLE = ["neighbour", "teacher", "driver", "cousin", "baker", "dentist", "plumber", "coach"]
ENDINGS = ["today", "again", "as ever", "this week", "lately", "I hear", "these days"]
KIND_WORDS = ["busy", "early", "away", "cheerful", "here", "tired"]


def slur_rows():
    """448 posts, of which every other has the slur, which no model knows. 120 are for testing."""
    frames, random = list(product(OPENINGS, PEOPLE, ENDINGS)), Random(0)
    random.shuffle(frames)
    rows = []
    for number, (opening, person, ending) in enumerate(frames):
        word = SLUR if number % 2 else random.choice(KIND_WORDS)
        text = f"{opening} {person} is {word} {ending}"
        span = Span(text.index(word), text.index(word) + len(word), "insult")
        label = Label(False, True, (span,), ("insult",), (), (), 3) if number % 2 else HARMLESS
        rows.append((text, label, "test" if number < 120 else "train"))
    return rows


def import_rows(rows, language="en", by_model=False, origin="file"):
    labels = [
        ImportedLabel(text, language, label, origin, by_model, split=split)
        for text, label, split in rows
    ]
    store_imported(labels, since=timezone.now())


class WordScorer:
    """Flags the posts that have one of its words."""

    def __init__(self, words):
        self.words = words

    def score(self, texts):
        return [self._score(text) for text in texts]

    def _score(self, text):
        word = next((each for each in self.words if each in text), None)
        if not word:
            return Prediction(HARMLESS, 0.01, 0.02)
        span = Span(text.index(word), text.index(word) + len(word), "insult")
        label = replace(
            HARMLESS, offensive=True, spans=(span,), categories=("insult",), intensity=3
        )
        return Prediction(label, 0.01, 0.97)


def failing_on(word, score):
    """A scorer's method that raises at any text with the word."""

    def failing(self, texts):
        if any(word in text for text in texts):
            raise RuntimeError("The model fails.")
        return score(self, texts)

    return failing
