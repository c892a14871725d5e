from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from moderation.management.base import SiteCommand
from moderation.models import User
from moderation.people.accounts import add_key


class Command(SiteCommand):
    help = "Print a new API key for a person. It cannot be shown again."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")

    def handle(self, *args: Any, user: str, **options: Any) -> None:
        person = User.objects.filter(username=User.normalize_username(user), is_active=True).first()
        if person is None:
            raise CommandError(f"Nobody is called {user}. Add them with add_user.")
        self.stdout.write(add_key(user=person))
