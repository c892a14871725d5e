from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from moderation.management.base import SiteCommand


class Command(SiteCommand):
    help = "Train the starter model from folders of labelled JSON Lines corpora."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
        parser.add_argument("--out", type=Path, required=True, help="the model folder to write")
        parser.add_argument(
            "--distil", action="store_true", help="learn from XLM-R large; needs a GPU"
        )
        parser.add_argument(
            "--effort", type=float, default=1.0, help="multiplies the training steps"
        )

    def handle(self, *args: Any, folders: list[Path], out: Path, **options: Any) -> None:
        # Imported late, so that --help does not wait for torch.
        from inference.training.starter import DISTILLED, SHIPPED, build_starter

        recipe = DISTILLED if options["distil"] else SHIPPED
        build_starter(folders, out, recipe.scaled(options["effort"]))
        self.stdout.write(f"Wrote the model to {out}.")
