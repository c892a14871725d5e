from collections.abc import Iterable

from annotations.formats.output import Output
from annotations.formats.record import Record


def write(records: Iterable[Record], output: Output) -> None:
    with output.path.open("wb") as file:
        file.writelines(record.line for record in records)
