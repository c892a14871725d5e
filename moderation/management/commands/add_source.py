from argparse import ArgumentParser
from typing import Any

from moderation.management.base import SiteCommand
from moderation.people.keys import add_source_key


class Command(SiteCommand):
    help = "Print a new API key for a source, adding the source if it is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        self.stdout.write(add_source_key(name))
