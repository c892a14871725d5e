"""Spans as one tag for each word: BIO to find them, and IO to name their category."""

from collections.abc import Sequence
from dataclasses import dataclass

from tokenizers import Encoding

from annotations.label import Span
from inference.words import find_words

OUTSIDE, BEGINS, INSIDE = range(3)
UNKNOWN = -100  # which torch's cross-entropy skips

Word = tuple[int, int]


def first_tokens(text: str, encoding: Encoding) -> dict[int, Word]:
    """Each word's offsets, by its first token. Words beyond the last token are left out."""
    tokens = {at: n for n, offsets in enumerate(encoding.offsets) for at in range(*offsets)}
    words: dict[int, Word] = {}
    for start, end in find_words(text):
        if start in tokens:
            # One token may hold several signs.
            words[tokens[start]] = words.get(tokens[start], (start,))[0], end
    return words


@dataclass(frozen=True)
class Tags:
    categories: tuple[str, ...] = ()  # none for BIO

    @property
    def size(self) -> int:
        return 1 + len(self.categories) if self.categories else 3

    def encode(self, words: Sequence[Word], spans: Sequence[Span]) -> list[int]:
        covers = [next((s for s in spans if s.start < b and a < s.end), None) for a, b in words]
        return list(map(self._tag, covers, [None, *covers], strict=False))

    def decode(self, words: Sequence[Word], tags: Sequence[int]) -> tuple[Span, ...]:
        """As in seqeval, an I after an O begins a span."""
        spans: list[Span] = []
        for (start, end), tag, before in zip(words, tags, [OUTSIDE, *tags], strict=False):
            if tag != OUTSIDE:
                goes_on = tag == before if self.categories else tag == INSIDE and before != OUTSIDE
                category = self.categories[tag - 1] if self.categories else None
                spans.append(Span(spans.pop().start if goes_on else start, end, category))
        return tuple(spans)

    def _tag(self, span: Span | None, before: Span | None) -> int:
        if not span:
            return OUTSIDE
        if self.categories:
            return 1 + self.categories.index(span.category) if span.category else UNKNOWN
        return INSIDE if span is before else BEGINS
