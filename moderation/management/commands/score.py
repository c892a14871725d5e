import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.language import OTHER
from annotations.reading.flags import add_reading_flags, options_from_flags
from annotations.rows import read_rows
from inference.evaluation.files import predict_rows
from inference.loaded import scorers_for
from inference.versions import serving
from moderation.management.base import SiteCommand


class Command(SiteCommand):
    help = "Print the live model's prediction for each row of a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        add_reading_flags(parser, labels=False)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        rows = read_rows(file, options_from_flags(options), labels=False)
        for row, prediction in predict_rows(scorers_for(serving()), rows):
            language = {"language": row.language, "language_supported": row.language != OTHER}
            self.stdout.write(json.dumps({"id": row.id} | prediction.to_json() | language))
