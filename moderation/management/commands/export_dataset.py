import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tqdm import tqdm

from moderation.exports import export_labels
from moderation.management.base import SiteCommand


class Command(SiteCommand):
    help = "Write the settled training labels."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--format", choices=["jsonl"], default="jsonl")
        parser.add_argument("--out", type=Path, help="a file; by default, standard output")

    def handle(self, *args: Any, out: Path | None, **options: Any) -> None:
        lines = tqdm(export_labels(by=None), unit=" labels", disable=None)
        with out.open("wb") if out else open(sys.stdout.fileno(), "wb", closefd=False) as file:
            file.writelines(lines)
