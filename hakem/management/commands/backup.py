import signal
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError, connection
from tqdm import tqdm

from hakem.backups.archive import BackupError
from hakem.backups.making import back_up
from hakem.backups.schema import applied_migrations
from moderation.management.migrating import alone, migrate
from moderation.management.peers import check_peers


class Command(BaseCommand):
    help = "Write the database, the stored files and the secret key to one file, as the site runs."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a new file, such as hakem.zip")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that no part is left
        try:
            if connection.vendor == "postgresql":
                check_peers()  # or the backup might hold another key, or other files
            # An older site is left as it is: this backup may be the way back from an upgrade.
            if not applied_migrations():
                with alone():
                    migrate()
            with tqdm(unit=" rows", disable=None, leave=False) as bar:
                manifest, lost = back_up(file, bar.update)
        except (BackupError, DatabaseError, OSError) as error:
            raise CommandError(f"No backup was made. {error}") from error
        for name in sorted(lost):
            self.stderr.write(f"The site has lost its file {name}, so the backup lacks it too.")
        self.stdout.write(f"Wrote {file}. {manifest}")
