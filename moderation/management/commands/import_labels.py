from argparse import ArgumentParser
from typing import Any

from moderation.imports.jobs import default_name
from moderation.management.importing import ImportCommand
from moderation.models import Import


class Command(ImportCommand):
    help = "Import training labels from a file. Running it again makes no duplicates."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_file_arguments(parser, labels=True)
        parser.add_argument(
            "--origin", metavar="NAME", help="for rows that give none; by default, the file's name"
        )
        parser.add_argument(
            "--by-model", action="store_true", help="a model made them, unless a row says otherwise"
        )

    def handle(self, *args: Any, **options: Any) -> None:
        self.run_import(Import(kind=Import.Kind.LABELS, by_model=options["by_model"]), options)

    def prepare(self, job: Import, flags: dict[str, Any]) -> None:
        job.origin = flags["origin"] or default_name(job.name)
        Import._meta.get_field("origin").run_validators(job.origin)
