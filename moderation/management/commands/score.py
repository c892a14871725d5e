import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotations.language import OTHER
from annotations.rows import read_rows
from inference.evaluation.files import predict_rows
from inference.versions import live_version, scorer_for
from moderation.management.base import SiteCommand


class Command(SiteCommand):
    help = "Print the live model's prediction for each row of a JSON Lines file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        for row, prediction in predict_rows(scorer_for(live_version()), read_rows(file)):
            language = {"language": row.language, "language_supported": row.language != OTHER}
            self.stdout.write(json.dumps({"id": row.id} | prediction.to_json() | language))
