"""Tell a fault of the machine, which a retry will outlast, from a fault in the code."""

import errno
import sqlite3

import psycopg
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

RETRY_SECONDS = 5


class Outage(TextChoices):
    DISK = "disk", _("The server's disk is full, or cannot be written.")
    DATABASE = "database", _("The database is busy, or cannot be reached.")
    MODEL = "model", _("The model cannot be loaded.")


class ModelAwayError(Exception):
    pass


ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
SQLITE_CODES = {
    sqlite3.SQLITE_FULL: Outage.DISK,
    sqlite3.SQLITE_IOERR: Outage.DISK,
    sqlite3.SQLITE_READONLY: Outage.DISK,
    sqlite3.SQLITE_BUSY: Outage.DATABASE,
    sqlite3.SQLITE_CANTOPEN: Outage.DATABASE,
}
# The connection, a standby, a deadlock, resources, a lock, a shutdown and the system.
POSTGRESQL_STATES = ("08", "25006", "25P03", "40", "53", "55P03", "57", "58")


def outage_behind(error: BaseException | None) -> Outage | None:
    """The first error is often buried: SQLite rolls back by itself, and Django then trips."""
    while error:
        if outage := _outage_of(error):
            return outage
        error = error.__cause__ or error.__context__
    return None


def _outage_of(error: BaseException) -> Outage | None:
    match error:
        case ModelAwayError():
            return Outage.MODEL
        case psycopg.errors.DiskFull():
            return Outage.DISK
        case OSError() if error.errno in ERRNOS:
            return Outage.DISK
        case sqlite3.OperationalError(sqlite_errorcode=code):
            return SQLITE_CODES.get(code & 0xFF)  # the higher bits only refine it
        case psycopg.OperationalError(sqlstate=None):  # the server said nothing
            return Outage.DATABASE
        case psycopg.Error(sqlstate=str(state)) if state.startswith(POSTGRESQL_STATES):
            return Outage.DATABASE
    return None
