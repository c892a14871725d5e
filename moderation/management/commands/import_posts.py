from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from moderation.imports.jobs import default_name
from moderation.intake.sources import open_source
from moderation.management.importing import ImportCommand
from moderation.models import Import


class Command(ImportCommand):
    help = "Import posts from a file. Running it again makes no duplicates."

    def add_arguments(self, parser: ArgumentParser) -> None:
        self.add_file_arguments(parser, labels=False)
        into = parser.add_mutually_exclusive_group().add_argument
        into("--source", metavar="NAME", help="by default, one named after the file")
        into("--collection", metavar="NAME", help="for research: kept out of the live work")
        parser.add_argument("--topic", default="", help="of the collection")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["topic"] and not options["collection"]:
            raise CommandError("Only a collection has a topic. Add --collection NAME.")
        self.run_import(Import(kind=Import.Kind.POSTS), options)

    def prepare(self, job: Import, flags: dict[str, Any]) -> None:
        name = flags["collection"] or flags["source"] or default_name(job.name)
        is_collection = bool(flags["collection"])
        job.source = open_source(name, is_collection=is_collection, topic=flags["topic"], by=None)
