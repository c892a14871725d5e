import shutil
import sys
from argparse import ArgumentParser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from annotations.formats.catalogue import FORMATS, Format
from annotations.models import Dataset
from annotations.schemes import EXPORT_SCHEMES
from moderation.datasets.filters import Filters
from moderation.exports.jobs import log_export
from moderation.exports.options import Options
from moderation.exports.writing import write_export
from moderation.management.base import SiteCommand
from moderation.management.datasets import add_dataset_arguments, named_dataset
from moderation.management.filters import add_filter_arguments, filters_from

SWITCHES = {
    "--votes": "add every single vote",
    "--predictions": "add the model's predictions for unreviewed posts",
    "--no-redaction": "keep handles, e-mail addresses, phone numbers and links",
    "--no-pseudonyms": "keep the ids and names of posts, authors and moderators",
    "--raw": "both of the last two",
}


class Command(SiteCommand):
    help = "Write the current settled labels, or a frozen dataset, with a dataset card."
    requires_system_checks = ()  # they import every page, which takes a second

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", choices=FORMATS, default="jsonl")
        parser.add_argument(
            "--out", type=Path, help="a file or folder; by default, standard output"
        )
        add_dataset_arguments(parser, default="the current labels")
        parser.add_argument("--scheme", action="append", choices=EXPORT_SCHEMES)
        for flag, meaning in SWITCHES.items():
            parser.add_argument(flag, action="store_true", help=meaning)
        add_filter_arguments(parser)

    def handle(self, *args: Any, out: Path | None, **given: Any) -> None:
        options = Options(
            format=given["format"],
            schemes=list(dict.fromkeys(given["scheme"] or ())),
            votes=given["votes"],
            predictions=given["predictions"],
            redact=not (given["raw"] or given["no_redaction"]),
            pseudonyms=not (given["raw"] or given["no_pseudonyms"]),
        )
        filters, format = filters_from(given), FORMATS[options.format]
        dataset = _dataset(given["dataset"], given["dataset_version"], filters)
        out = _checked(out, format)
        log_export(dataset, options, by=None, filters=filters.to_json())
        # Built aside and then moved, so that a failure leaves no half-written export.
        with TemporaryDirectory(prefix=".hakem-", dir=out and out.parent) as folder:
            path = Path(folder) / (out.name if out else f"labels{format.suffix}")
            with tqdm(unit=" rows", disable=None) as bar:

                def advance(done: int, rows: int) -> None:
                    bar.total = rows
                    bar.update(done - bar.n)

                card = write_export(dataset or filters, options, path, advance)
            _deliver(path, out)
        for reason, count in card.output.left_out.items():
            self.stderr.write(f"Rows left out ({reason}): {count:,}")
        summary = f"Rows: {card.tally.states.total():,}. Checksum: {card.tally.checksum}"
        self.stderr.write(summary, style_func=str)


def _dataset(name: str | None, version: int | None, filters: Filters) -> Dataset | None:
    if name is not None and filters.to_json():
        raise CommandError("A dataset's filters were fixed when it was frozen. Leave them out.")
    return named_dataset(name, version)


def _checked(out: Path | None, format: Format) -> Path | None:
    if out is None:
        if format.suffix not in (".jsonl", ".csv"):
            raise CommandError(f"{format.title} cannot go to standard output. Give --out.")
        return None
    out = out.resolve()
    if not out.parent.is_dir():
        raise CommandError(f"There is no folder {out.parent}.")
    if format.is_folder:
        # A file left from another export would be read as part of this one.
        if out.exists() and (not out.is_dir() or any(out.iterdir())):
            raise CommandError(f"{format.title} is a folder. Give --out a new or empty one.")
    elif out.exists() and not out.is_file():
        raise CommandError(f"{out} is not a file. Leave --out off to write to standard output.")
    return out


def _deliver(path: Path, out: Path | None) -> None:
    if out is None:
        with path.open("rb") as file, suppress(BrokenPipeError):
            shutil.copyfileobj(file, sys.stdout.buffer)
        return
    # A folder that is there already may be someone's working directory, so it is filled.
    source, target = (path, out) if out.is_dir() else (path.parent, out.parent)
    for each in list(source.iterdir()):
        each.replace(target / each.name)
