"""Replace personal details in a text, and move its spans with it."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from annotations.formats.record import Record
from annotations.label import Label, Span
from annotations.offsets import grapheme_edges, widen
from annotations.privacy.details import Detail, find_details, replace_details


class Redactor:
    """It counts what it did, for the dataset card."""

    def __init__(self) -> None:
        self.replaced: Counter[str] = Counter()
        self.merged_spans = 0

    def redact(self, record: Record) -> Record:
        old = record.text or ""
        details = [d for d in find_details(old) if old[d.start : d.end] != d.placeholder]
        if not details:
            return record
        self.replaced.update(detail.placeholder for detail in details)
        text = replace_details(old, details)
        label, prediction = record.label, record.prediction
        predicted = Label.from_json(prediction).spans if prediction else None
        edges = grapheme_edges(text) if label.spans or predicted else ()
        if label.spans:
            spans = _move(label.spans, details, edges)
            self.merged_spans += len(label.spans) - len(spans)
            label = replace(label, spans=spans)
        if prediction and predicted:
            moved = [span.to_json() for span in _move(predicted, details, edges)]
            prediction = prediction | {"spans": moved}
        return record.but(text=text, label=label, prediction=prediction)


def _move(
    spans: Sequence[Span], details: Sequence[Detail], edges: Container[int]
) -> tuple[Span, ...]:
    """A span that reaches into a detail takes its placeholder, unless an earlier one has."""
    starts = _shift((span.start for span in spans), details, to_end=False)
    ends = _shift((span.end for span in spans), details, to_end=True)
    moved: list[Span] = []
    for span, place in zip(spans, zip(starts, ends, strict=True), strict=True):
        start, end = widen(*place, edges)
        start = max(start, moved[-1].end if moved else 0)
        if start < end:
            moved.append(replace(span, start=start, end=end))
    return tuple(moved)


def _shift(offsets: Iterable[int], details: Sequence[Detail], *, to_end: bool) -> Iterator[int]:
    """Offsets and details are both in order, so one pass serves."""
    index = shift = 0
    for offset in offsets:
        while index < len(details) and (passed := details[index]).end <= offset:
            shift += len(passed.placeholder) - (passed.end - passed.start)
            index += 1
        if index < len(details) and (around := details[index]).start < offset:
            yield around.start + shift + (len(around.placeholder) if to_end else 0)
        else:
            yield offset + shift
