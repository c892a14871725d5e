"""Refuse a machine that does not share what the site's running machines do.

Each names its connections to PostgreSQL after what it has. So nothing is stored, and anything
may change while the whole site is stopped.
"""

import secrets
from hashlib import sha256
from importlib.metadata import version

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.management import CommandError
from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.utils.crypto import salted_hmac

from inference.spec import STARTER, checksum

PREFIX = "hakem-site "
MARK = "site-mark"
HINTS = (
    "runs another release or starter model. Stop every machine before starting an upgraded one",
    "has another secret key. Give every machine the same HAKEM_SECRET_KEY",
    "keeps its files elsewhere. Give every machine the same HAKEM_STORAGE, or one shared folder",
)


def check_peers() -> list[str]:
    """Returns a digest of each thing that must be shared."""
    own = [sha256(each.encode()).hexdigest()[:8] for each in _shared()]
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT DISTINCT application_name, host(client_addr) FROM pg_stat_activity "
            "WHERE datname = current_database() AND starts_with(application_name, %s)",
            [PREFIX],
        )
        peers = cursor.fetchall()
    for name, address in peers:
        theirs = name.removeprefix(PREFIX).split()
        if hints := [hint for hint, a, b in zip(HINTS, own, theirs, strict=False) if a != b]:
            where = f" from {address}" if address else ""
            raise CommandError(f"Hakem is using this database{where}, and {'. It '.join(hints)}.")
    return own


def join_peers() -> BaseDatabaseWrapper:
    """Returns a connection that stands for this machine until its processes have their own."""
    if not default_storage.exists(MARK):
        default_storage.save(MARK, ContentFile(secrets.token_hex(16).encode()))
    connection.settings_dict["OPTIONS"]["application_name"] = PREFIX + " ".join(check_peers())
    presence = connection.copy()
    presence.connect()
    return presence


def _shared() -> tuple[str, str, str]:
    migrations = sorted(MigrationLoader(None).disk_migrations)
    release = f"{version('hakem')} {checksum(STARTER)} {migrations}"
    key = salted_hmac("peers", "", algorithm="sha256").hexdigest()
    if not default_storage.exists(MARK):
        return release, key, ""
    with default_storage.open(MARK) as mark:
        return release, key, mark.read().decode()
