"""Find a model's quotes in the text, since it cannot count offsets and often misquotes."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import regex

from annotations.label import Span
from annotations.offsets import grapheme_edges, widen

MOST_EDITS = 3
# Three edits would turn any short word into any other.
CHARACTERS_AN_EDIT = 5
# A shorter quote would be found inside unrelated words.
SHORTEST_PART = 4
LONGEST_QUOTE = 1000
# A fuzzy search backtracks, and the text is a stranger's.
SEARCH_SECONDS = 0.25
_is_in_a_word = regex.compile(r"\w").match


def align(text: str, quotes: Iterable[tuple[str, str]]) -> tuple[Span, ...]:
    """Each quote, with its category, takes the first free place among its closest matches.

    The longest go first, since a slur inside a threat belongs to the threat's span.
    """
    edges = grapheme_edges(text)
    spans: list[Span] = []
    for quote, category in sorted(quotes, key=lambda each: -len(each[0])):
        for place in _closest(quote.strip(), text):
            start, end = widen(*place, edges)
            if all(end <= other.start or other.end <= start for other in spans):
                spans.append(Span(start, end, category))
                break
    return tuple(sorted(spans, key=lambda span: span.start))


def _closest(quote: str, text: str) -> list[tuple[int, int]]:
    if 0 < len(quote) <= LONGEST_QUOTE:
        with suppress(TimeoutError):
            for pattern in _patterns(quote):
                matches = regex.finditer(
                    pattern, text, regex.IGNORECASE, concurrent=True, timeout=SEARCH_SECONDS
                )
                if places := [match.span() for match in matches]:
                    return places
    return []


def _patterns(quote: str) -> Iterator[str]:
    """The strictest first."""
    exact = regex.escape(quote)
    before = r"\m" if _is_in_a_word(quote[0]) else r"(?=\S)"
    after = r"\M" if _is_in_a_word(quote[-1]) else r"(?<=\S)"
    yield before + exact + after
    # Turkish suffixes, Arabic prefixes and hashtags all join words up.
    if len(quote) >= SHORTEST_PART:
        yield exact
    for edits in range(1, min(MOST_EDITS, len(quote) // CHARACTERS_AN_EDIT) + 1):
        yield f"{before}(?:{exact}){{e<={edits}}}{after}"
