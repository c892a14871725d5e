import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from moderation.management.base import SiteCommand
from moderation.models import Role
from moderation.people.accounts import add_user


class Command(SiteCommand):
    help = "Add a person who can sign in."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", choices=Role.values, default=Role.MODERATOR)
        parser.add_argument(
            "--password-stdin", action="store_true", help="read it without a prompt"
        )

    def handle(
        self, *args: Any, name: str, role: str, password_stdin: bool, **options: Any
    ) -> None:
        password = sys.stdin.readline().rstrip("\r\n") if password_stdin else getpass()
        add_user(name=name, role=role, password=password)
        self.stdout.write(f"Added {name} as {role}.")
