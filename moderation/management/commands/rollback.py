from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from inference.models import ModelVersion
from inference.versions import serving
from moderation.management.base import SiteCommand
from moderation.training.promotion import roll_back


class Command(SiteCommand):
    help = "Give a live version's languages back to the versions that it replaced."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="VERSION")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        version = ModelVersion.objects.filter(name=name).first()
        if not (restored := version and roll_back(version, by=None)):
            live = ", ".join(dict.fromkeys(each.name for each in serving().values()))
            raise CommandError(f"{name} is not live, or replaced nothing. Live now: {live}.")
        for language, each in restored.items():
            self.stdout.write(f"{language}: {each}")
