from argparse import ArgumentParser
from datetime import timedelta
from typing import Any

from django.core.management import CommandError

from moderation.management.base import SiteCommand
from moderation.management.keys import add_key_argument, live_key
from moderation.people.keys import OVERLAP, rotate_key

MAX_HOURS = 90 * 24


class Command(SiteCommand):
    help = "Print a key's successor. The old key keeps working for some hours."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_key_argument(parser)
        usual = OVERLAP / timedelta(hours=1)
        parser.add_argument("--hours", type=float, default=usual, help="by default, %(default)g")

    def handle(self, *args: Any, key: str, hours: float, **options: Any) -> None:
        if not 0 <= hours <= MAX_HOURS:
            raise CommandError(f"--hours must be from 0 to {MAX_HOURS}.")
        self.stdout.write(rotate_key(live_key(key), overlap=timedelta(hours=hours)))
