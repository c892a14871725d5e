import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from annotations.language import LANGUAGES
from annotations.reading.flags import add_reading_flags, options_from_flags
from inference.evaluation.files import evaluate_file
from inference.evaluation.tables import format_report
from inference.loaded import scorers_for
from inference.loading import load_scorer
from inference.models import ModelVersion
from inference.scorer import Scorer
from inference.versions import serving
from moderation.management.base import SiteCommand


class Command(SiteCommand):
    help = "Measure a model on labelled files."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument(
            "--split",
            choices=["train", "dev", "test", "all"],
            help="by default the test rows, or every row of a file that has none",
        )
        parser.add_argument("--model", help="a version or a model folder; by default, what is live")
        parser.add_argument("--json", action="store_true", help="print JSON in place of tables")
        add_reading_flags(parser, labels=True)

    def handle(self, *args: Any, files: list[Path], split: str | None, **options: Any) -> None:
        scorers = _scorers(options["model"])
        reading = options_from_flags(options)
        reports = [evaluate_file(scorers, path, split, reading) for path in files]
        if options["json"]:
            self.stdout.write(json.dumps(reports, indent=1))
        else:
            self.stdout.write("\n\n".join(map(format_report, reports)))


def _scorers(name: str | None) -> dict[str, Scorer]:
    if not name:
        return scorers_for(serving())
    if version := ModelVersion.objects.filter(name=name).first():
        return scorers_for(dict.fromkeys(LANGUAGES, version))
    scorer = load_scorer(Path(name), settings.MODEL_CACHE, settings.MODEL_DEVICE)
    return dict.fromkeys(LANGUAGES, scorer)
