"""Spans as objects, as [start, end, category], or as the positions of their characters."""

from collections.abc import Mapping
from typing import Any

import regex

from annotations.offsets import grapheme_edges, widen
from annotations.reading.cells import as_list
from annotations.reading.errors import BadRowError, gettext_noop

MALFORMED = gettext_noop("Each span needs a start, an end and at most one category.")
OUTSIDE = gettext_noop("A span lies outside the text.")
MISPLACED = gettext_noop("A span's offsets do not give the words that it quotes.")

_OFFSET = regex.compile(r"(-?\d{1,9})(?:\.0)?")

Bounds = tuple[int, int, str | None]


def as_spans(cell: Any, text: str) -> list[Bounds]:
    """Offsets count code points. Raises BadRowError."""
    items = as_list("spans", cell)
    if items and all(type(item) is int for item in items):
        return _runs(items, text)
    spans = [_span(item) for item in items]
    quotes = [item.get("text") if isinstance(item, Mapping) else None for item in items]
    if not _match(spans, quotes, text):
        spans = _from_utf16(spans, text)  # as older Label Studio exports count
        if not _match(spans, quotes, text):
            raise BadRowError("spans", MISPLACED)
    if not all(0 <= start < end <= len(text) for start, end, _ in spans):
        raise BadRowError("spans", OUTSIDE)
    return spans


def _runs(positions: list[int], text: str) -> list[Bounds]:
    if min(positions) < 0 or max(positions) >= len(text):
        raise BadRowError("spans", OUTSIDE)
    edges = grapheme_edges(text)
    runs: list[Bounds] = []
    for position in sorted(set(positions)):
        if runs and position < runs[-1][1]:
            continue
        start, end = widen(position, position + 1, edges)
        runs.append((runs.pop()[0] if runs and start == runs[-1][1] else start, end, None))
    return runs


def _span(item: Any) -> Bounds:
    if isinstance(item, Mapping):
        category = next((item[key] for key in ("category", "labels", "label") if key in item), None)
        item = [item.get("start"), item.get("end"), category]
    if not isinstance(item, list | tuple) or len(item) not in (2, 3):
        raise BadRowError("spans", MALFORMED)
    start, end = (_OFFSET.fullmatch(str(each)) for each in item[:2])
    category = item[2] if len(item) == 3 else None
    if isinstance(category, list) and len(category) <= 1:
        category = next(iter(category), None)
    if not start or not end or not isinstance(category, str | None):
        raise BadRowError("spans", MALFORMED)
    return int(start[1]), int(end[1]), category or None


def _match(spans: list[Bounds], quotes: list[Any], text: str) -> bool:
    return all(
        _bare(text[start:end]) == _bare(quote)
        for (start, end, _), quote in zip(spans, quotes, strict=True)
        if isinstance(quote, str)
    )


def _bare(words: str) -> str:
    """Label Studio quotes a line break as a backslash and an n."""
    return words.replace("\\n", "\n").replace("\r", "")


def _from_utf16(spans: list[Bounds], text: str) -> list[Bounds]:
    points, units = {0: 0}, 0
    for point, character in enumerate(text, start=1):
        units += 2 if character > "\uffff" else 1
        points[units] = point
    return [(points.get(start, -1), points.get(end, -1), name) for start, end, name in spans]
