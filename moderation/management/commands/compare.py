import json
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandError

from annotations.language import LANGUAGES
from annotations.reading.flags import add_reading_flags, options_from_flags
from annotations.rows import read_rows
from annotations.schemes import SCHEMES
from inference.compare.folds import choose_task, join_rows, make_folds
from inference.compare.methods import METHODS, default_methods, parse_entry
from inference.compare.report import check_plot, format_results, plot_results
from inference.compare.running import compare
from inference.compare.tasks import SPANS
from inference.compare.trial import Site
from moderation.language_model.settings import configured_endpoint
from moderation.language_model.suggesting import described_terms
from moderation.management.base import SiteCommand


class Command(SiteCommand):
    help = "Train and test several methods on labelled files, and print one table."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("files", nargs="+", type=Path, metavar="FILE")
        add("--scheme", choices=[*SCHEMES, SPANS], help="by default, one that suits the labels")
        add(
            "--method",
            dest="methods",
            action="extend",
            nargs="+",
            metavar="NAME[:OPTION=VALUE,...]",
            help=", ".join(METHODS),
        )
        add("--language", choices=LANGUAGES, help="use only its rows")
        add("--folds", type=_number(2), metavar="K", help="by default, the files' own split")
        add("--grid", action="store_true", help="search each method's main options on dev")
        add("--seeds", type=_number(1), default=1, metavar="N", help="run everything N times")
        add("--jobs", type=_number(1), default=1, metavar="N", help="runs at a time")
        add("--plot", type=Path, metavar="FILE", help="a .png, .svg or .pdf to write")
        add("--json", action="store_true", help="print JSON in place of the table")
        add_reading_flags(parser, labels=True)

    def handle(self, *args: Any, files: list[Path], plot: Path | None, **options: Any) -> None:
        if plot:
            check_plot(plot)
        rows = join_rows(read_rows(path, options_from_flags(options)) for path in files)
        rows = [row for row in rows if options["language"] in (None, row.language)]
        task = choose_task(rows, options["scheme"])
        titles = options["methods"] or default_methods(task)
        entries = [parse_entry(title, task, options["grid"]) for title in titles]
        folds = make_folds(rows, task, options["folds"])
        (taxonomy, meanings), endpoint = described_terms(), configured_endpoint()
        site = Site(settings.MODEL_CACHE, settings.MODEL_DEVICE, taxonomy, endpoint, meanings)
        results = compare(entries, task, folds, site, options["seeds"], options["jobs"])

        train, dev, test = map(len, folds[0])
        title = f"{task.scheme}: {train:,} train, {dev:,} dev and {test:,} test posts"
        title += f" in the first of {len(folds)} folds" * (len(folds) > 1)
        if unused := len(rows) - train - dev - test:
            title += f"; {unused:,} left out"
        if options["json"]:
            report = {"title": title, "results": [asdict(result) for result in results]}
            self.stdout.write(json.dumps(report, indent=1))
        else:
            self.stdout.write(format_results(title, results))
        errors = [f"{result.method}: {result.error}" for result in results if result.error]
        if plot and len(errors) < len(results):
            plot_results(title, results, plot)
        if errors:
            raise CommandError("\n".join(errors))


def _number(least: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= int(text) <= 100:
            raise ArgumentTypeError(f"must be from {least} to 100")
        return int(text)

    return number
