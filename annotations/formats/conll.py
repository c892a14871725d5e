"""A token and its tag on each line, and an empty line after each post."""

from collections.abc import Callable, Iterable

from annotations.formats.output import Output
from annotations.formats.parts import TextParts
from annotations.formats.record import Record
from annotations.formats.tokens import Token, tokenised

# Keys of terms are in lower case, so no category can have this name.
NO_CATEGORY = "SPAN"


def write_bio(records: Iterable[Record], output: Output) -> None:
    _write(records, output, lambda token: "B" if token.begins else "I")


def write_io(records: Iterable[Record], output: Output) -> None:
    output.notes.append("IO tags cannot tell adjacent spans of one category apart.")
    _write(records, output, lambda token: "I")


def _write(records: Iterable[Record], output: Output, prefix: Callable[[Token], str]) -> None:
    with TextParts(output, ".conll") as parts:
        for record, tokens in tokenised(records, output):
            file = parts.file_for(record)
            for token in tokens:
                span = token.span
                tag = f"{prefix(token)}-{span.category or NO_CATEGORY}" if span else "O"
                file.write(f"{token.text}\t{tag}\n")
            file.write("\n")
