from argparse import ArgumentParser
from typing import Any

from moderation.management.base import SiteCommand, active_user
from moderation.people.keys import add_key


class Command(SiteCommand):
    help = "Print a new API key for a person. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")

    def handle(self, *args: Any, user: str, **options: Any) -> None:
        self.stdout.write(add_key(user=active_user(user)))
