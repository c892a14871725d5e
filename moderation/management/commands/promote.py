from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from moderation.management.base import SiteCommand
from moderation.management.promoting import add_promotion_flags, promote_and_report
from moderation.models import Run


class Command(SiteCommand):
    help = "Put a trained version live, if the gate allows."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="VERSION")
        add_promotion_flags(parser)

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        if not (run := Run.objects.filter(version__name=name).order_by("id").last()):
            raise CommandError(f"No run has trained a version called {name}.")
        self.stdout.write(promote_and_report(run, options))
