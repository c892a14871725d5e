from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import DatabaseError
from tqdm import tqdm

from hakem.backups.archive import BackupError
from hakem.backups.restoring import Choices, restore
from moderation.management.migrating import alone


class Command(BaseCommand):
    help = "Fill an empty site from a backup, on SQLite or PostgreSQL."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--move",
            action="store_true",
            help="the site has not run since the backup, so keep its sessions and cursors",
        )
        parser.add_argument(
            "--replace-nuls",
            action="store_true",
            help="on PostgreSQL, which cannot hold a NUL character, store U+FFFD for it",
        )

    def handle(
        self, *args: Any, file: Path, move: bool, replace_nuls: bool, **options: Any
    ) -> None:
        try:
            with alone(), tqdm(unit=" rows", disable=None, leave=False) as bar:
                manifest = restore(file, Choices(move, replace_nuls), bar.update)
        except (BackupError, DatabaseError, OSError) as error:
            raise CommandError(f"Nothing was restored. {error}") from error
        self.stdout.write(f"Restored the site as it was at {manifest.made_at}. {manifest}")
