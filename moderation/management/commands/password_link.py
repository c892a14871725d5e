from argparse import ArgumentParser
from typing import Any

from django.conf import settings

from moderation.management.base import SiteCommand, active_user
from moderation.people.accounts import password_path


class Command(SiteCommand):
    help = "Print a one-time link at which a person chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")
        usual = settings.SITE_URL or "http://127.0.0.1:8000"
        parser.add_argument("--site", default=usual, help="the site's address")

    def handle(self, *args: Any, user: str, site: str, **options: Any) -> None:
        self.stdout.write(site.rstrip("/") + password_path(active_user(user), by=None))
