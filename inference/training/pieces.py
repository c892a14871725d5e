"""Cut a long lesson into the windows that the model reads, where its label says enough."""

from dataclasses import replace
from math import ceil

from inference.reader import Reader, count_tokens, windows
from inference.training.batches import LONGEST_LESSON_TOKENS
from inference.training.lessons import Lesson

MOST_PIECES = 4


def in_pieces(lesson: Lesson, reader: Reader) -> list[Lesson]:
    """Of an abusive post only the marked windows, since the others may be harmless."""
    words = reader.read(lesson.texts)
    if count_tokens(words) <= LONGEST_LESSON_TOKENS:
        return [lesson] if words else []
    pieces = [replace(lesson, words=lesson.words[cut]) for cut in windows(words)]
    if lesson.label.offensive is not False:
        pieces = [piece for piece in pieces if any(word.inside for word in piece.words)]
    return pieces[:: ceil(len(pieces) / MOST_PIECES) or 1]
