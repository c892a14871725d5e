from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError
from django.db import OperationalError, connection

from annotations.rows import RowError
from inference.compare.errors import CompareError
from inference.storage import DamagedModelError
from moderation.management.migrating import alone, migrate
from moderation.management.peers import check_peers
from moderation.models import User
from moderation.outages import outage_behind

BAD_PATHS = (FileNotFoundError, IsADirectoryError, PermissionError)


class SiteCommand(BaseCommand):
    """Works on an empty data folder, and reports bad input or an outage without a traceback."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            with alone():
                if connection.vendor == "postgresql":
                    self.meet_peers()
                migrate()
        except OperationalError as error:
            raise CommandError(f"The database cannot be used: {error}") from error
        try:
            return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        except (RowError, CompareError, DamagedModelError, *BAD_PATHS) as error:
            raise CommandError(error) from error
        except Exception as error:
            if outage := outage_behind(error):
                raise CommandError(outage) from error
            raise

    def meet_peers(self) -> None:
        check_peers()


def active_user(name: str) -> User:
    user = User.objects.filter(username=User.normalize_username(name), is_active=True).first()
    if user is None:
        raise CommandError(f"Nobody active is called {name}. Add them with add_user.")
    return user
