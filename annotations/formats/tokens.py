"""A text as tagged tokens."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

from annotations.formats.output import Omission, Output
from annotations.formats.record import Record
from annotations.label import Span
from annotations.offsets import GRAPHEME

# A Turkish suffix after an apostrophe stays with its word.
_TOKEN = regex.compile(rf"[@#]?\w+(?:['’]\w+)*|{GRAPHEME.pattern}")
_BLANKS = regex.compile(r"[\s\p{Cc}]+")
_is_visible = regex.compile(r"[^\s\p{Cc}\p{Cf}]").search


class Token(NamedTuple):
    text: str
    span: Span | None
    begins: bool


def tokenise(text: str, spans: Sequence[Span]) -> list[Token]:
    """No token crosses the edge of a span, so the tags cover just what was marked."""
    tokens: list[Token] = []
    position = 0
    for span in spans:
        tokens += _tokens(text[position : span.start], None)
        tokens += _tokens(text[span.start : span.end], span)
        position = span.end
    return tokens + _tokens(text[position:], None)


def tokenised(records: Iterable[Record], output: Output) -> Iterator[tuple[Record, list[Token]]]:
    """Tags cannot say "unknown", and a row of O would teach that an abusive post is clean."""
    output.notes.append(
        "There is a file for each split. Votes and predictions, if any, have their own folders."
        " The spans of offensive posts are tagged like those of hateful ones."
    )
    for record in output.unerased(records):
        if record.label.spans is None and record.label.offensive is not False:
            output.left_out[Omission.SPANS_UNKNOWN] += 1
        elif tokens := tokenise(record.text or "", record.label.spans or ()):
            yield record, tokens
        else:
            output.left_out[Omission.NO_TOKENS] += 1


def _tokens(piece: str, span: Span | None) -> list[Token]:
    found = filter(_is_visible, _TOKEN.findall(piece))
    # A blank is part of the grapheme when a combining mark follows it.
    words = (word if word.isalnum() else _BLANKS.sub("", word) for word in found)
    return [Token(word, span, index == 0) for index, word in enumerate(words)]
