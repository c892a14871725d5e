"""Bring the database up to this release, one process at a time."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from moderation.defaults import install_defaults

ADVISORY_LOCK = int.from_bytes(b"hakem")


@contextmanager
def alone() -> Iterator[None]:
    """Among all the machines that share the database."""
    if connection.vendor != "postgresql":
        with FileLock(settings.DATA_DIR / "migrate.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
    try:
        yield
    finally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def migrate() -> None:
    loader = MigrationLoader(connection)
    applied, known = set(loader.applied_migrations), set(loader.disk_migrations)
    if newer := sorted(".".join(key) for key in applied - known if key[0] in loader.migrated_apps):
        raise CommandError(
            f"A newer release has migrated this database ({newer[-1]}). "
            "Upgrade Hakem here, or restore a backup from before that release."
        )
    if known - applied:
        call_command("migrate", verbosity=0, skip_checks=True)
    else:
        # A release may bring a new starter and no migration.
        install_defaults()
