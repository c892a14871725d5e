from argparse import ArgumentParser
from typing import Any

from moderation.datasets.freezing import freeze
from moderation.datasets.summary import summary_of
from moderation.management.base import SiteCommand
from moderation.management.filters import add_filter_arguments, filters_from


class Command(SiteCommand):
    help = "Freeze the current labels as a dataset, or as the next version of one."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        add_filter_arguments(parser)

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        dataset = freeze(name, filters_from(options), by=None)
        self.stdout.write(f"Froze {dataset}. Labels: {summary_of(dataset)['labels']:,}")
