from argparse import ArgumentParser
from typing import Any

from moderation.management.base import SiteCommand
from moderation.management.keys import add_key_argument, live_key
from moderation.people.keys import revoke_key


class Command(SiteCommand):
    help = "End an API key at once."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_key_argument(parser)

    def handle(self, *args: Any, key: str, **options: Any) -> None:
        found = live_key(key)
        revoke_key(found)
        self.stdout.write(f"The key {found} of {found.owner} no longer works.")
