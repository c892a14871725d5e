import csv
from collections.abc import Iterable

from annotations.formats.cells import cell_text, guarded
from annotations.formats.output import Output
from annotations.formats.record import Record, columns


def write(records: Iterable[Record], output: Output) -> None:
    output.notes.append(
        "A cell that a spreadsheet would take for a formula starts with an added apostrophe."
        " The column `escaped` names those cells of its row."
    )
    header = columns(output.schemes)
    # Without the byte order mark, Excel reads the file in the computer's own code page.
    with output.path.open("w", encoding="utf-8-sig", newline="") as file:
        table = csv.writer(file)
        table.writerow([*header, "escaped"])
        for record in records:
            plain = [cell_text(value) for value in record.row.values()]
            cells = [guarded(cell) for cell in plain]
            escaped = (name for name, a, b in zip(header, plain, cells, strict=True) if a != b)
            table.writerow([*cells, " ".join(escaped)])
