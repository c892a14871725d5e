"""Write an export and its card. The command and the worker both come through here."""

import hashlib
from collections.abc import Callable, Iterator
from pathlib import Path

from annotations.formats.card import Card
from annotations.formats.catalogue import FORMATS
from annotations.formats.output import Output
from annotations.formats.record import Record
from annotations.formats.tally import Tally
from annotations.models import Dataset, PseudonymKey
from annotations.privacy.pseudonyms import pseudonymise
from annotations.privacy.redaction import Redactor
from moderation.datasets.filters import Filters
from moderation.exports.batches import BATCH
from moderation.exports.contents import Contents, contents_of
from moderation.exports.options import Options

# Takes the rows done and the rows in all. It may raise to stop the export.
Progress = Callable[[int, int], None]


def write_export(
    source: Dataset | Filters, options: Options, path: Path, progress: Progress
) -> Card:
    """Makes the file or folder `path`, and any files beside it. Its parent must be empty."""
    format, contents = FORMATS[options.format], contents_of(source, options)
    output = Output(path, options.schemes, contents.terms)
    redactor, tally = Redactor() if options.redact else None, Tally()
    if format.is_folder:
        path.mkdir()
    format.write(tally.counting(_prepared(contents, options, redactor, progress)), output)

    root = path if format.is_folder else path.parent
    card = Card(
        title=contents.title,
        facts={**contents.facts, "Format": format.title},
        agreement=contents.agreement,
        redactor=redactor,
        pseudonyms=options.pseudonyms,
        tally=tally,
        output=output,
        files={file.relative_to(root).as_posix(): _sha256(file) for file in files_under(root)},
    )
    place = path / "README.md" if format.is_folder else output.beside("card.md")
    place.write_text(card.text(), encoding="utf-8")
    return card


def files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file())


def _prepared(
    contents: Contents, options: Options, redactor: Redactor | None, progress: Progress
) -> Iterator[Record]:
    key = bytes.fromhex(PseudonymKey.objects.get_or_create(pk=1)[0].secret)
    for done, record in enumerate(contents.records):
        if done % BATCH == 0:
            progress(done, contents.rows)
        if options.pseudonyms:
            record = pseudonymise(record, key)
        if redactor:
            record = redactor.redact(record)
        yield record.but(schemes=options.schemes) if options.schemes else record
    progress(contents.rows, contents.rows)


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
