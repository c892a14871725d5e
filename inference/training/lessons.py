"""A labelled text as training sees it: a list of words, each perhaps marked."""

from dataclasses import dataclass
from typing import NamedTuple

from annotations.label import Label
from inference.words import find_words


class MarkedWord(NamedTuple):
    text: str
    inside: bool | None = None  # whether a span covers it
    category: str | None = None


@dataclass(frozen=True)
class Lesson:
    words: tuple[MarkedWord, ...]
    label: Label  # its spans are not used: the words carry them
    language: str | None = None
    repeats: float = 1.0  # how often it is drawn in one pass over the data
    overrules_teacher: bool = False  # who then only fills in what the label leaves unknown
    unasked: frozenset[tuple[str, str]] = frozenset()  # kinds and keys of terms newer than it

    @property
    def texts(self) -> list[str]:
        return [word.text for word in self.words]


def make_lesson(text: str, label: Label, language: str | None, repeats: float = 1.0) -> Lesson:
    unmarked = False if label.spans is not None or label.offensive is False else None
    words = []
    for start, end in find_words(text):
        span = next((s for s in label.spans or () if s.start < end and start < s.end), None)
        mark = (True, span.category) if span else (unmarked, None)
        words.append(MarkedWord(text[start:end], *mark))
    return Lesson(tuple(words), label, language, repeats)
