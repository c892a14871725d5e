from contextlib import ExitStack
from typing import TextIO

from annotations.formats.output import PARTS, Output
from annotations.formats.record import Record


class TextParts(ExitStack):
    """A text file for each state and split, opened when its first row comes."""

    def __init__(self, output: Output, suffix: str, header: str = "") -> None:
        super().__init__()
        self.output, self.suffix, self.header = output, suffix, header
        self.files: dict[tuple[str, str], TextIO] = {}

    def file_for(self, record: Record) -> TextIO:
        if (key := (record.state, record.split)) not in self.files:
            path = self.output.path / PARTS[record.state] / f"{record.split}{self.suffix}"
            path.parent.mkdir(exist_ok=True)
            self.files[key] = self.enter_context(path.open("w", encoding="utf-8", newline=""))
            self.files[key].write(self.header)
        return self.files[key]
