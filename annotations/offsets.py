"""Where a span may start and end."""

from collections.abc import Container, Sequence
from itertools import accumulate

import regex

from annotations.label import LabelError, Span

# Flags come first, since \X alone takes quadratic time over a run of them.
GRAPHEME = regex.compile(r"\p{RI}{2}(?=\p{RI})|\X")


def grapheme_edges(text: str) -> Container[int]:
    if text.isascii() and "\r" not in text:
        return range(len(text) + 1)
    return set(accumulate(map(len, GRAPHEME.findall(text)), initial=0))


def widen(start: int, end: int, edges: Container[int]) -> tuple[int, int]:
    """The nearest range of whole graphemes around a range of the text."""
    while start not in edges:
        start -= 1
    while end not in edges:
        end += 1
    return start, end


def check_spans(text: str, spans: Sequence[Span]) -> None:
    """Raise LabelError unless the sorted spans lie apart, on whole graphemes of the text."""
    edges = grapheme_edges(text) if spans else ()
    previous_end = 0
    for span in spans:
        place = f"[{span.start}, {span.end})"
        if not 0 <= span.start < span.end <= len(text):
            raise LabelError("spans", f"{place} is not within the text's {len(text)} code points.")
        if span.start < previous_end:
            raise LabelError("spans", f"{place} overlaps another span.")
        if span.start not in edges or span.end not in edges:
            raise LabelError("spans", f"{place} cuts through a letter or an emoji.")
        previous_end = span.end
