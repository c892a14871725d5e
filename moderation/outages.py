"""Tell a fault of the machine, which a retry will outlast, from a fault in the code."""

import errno
import sqlite3
from typing import NamedTuple

import psycopg
from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _

RETRY_SECONDS = 5


class Cause(TextChoices):
    DISK = "disk", _("The server's disk is full, or cannot be written.")
    DATABASE = "database", _("The database is busy, or cannot be reached.")
    MODEL = "model", _("The model cannot be loaded.")


class Outage(NamedTuple):
    cause: Cause
    detail: str  # for the operator only

    def __str__(self) -> str:
        return f"{self.cause.label} ({self.detail})"


class ModelAwayError(Exception):
    pass


ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
SQLITE_CODES = {
    sqlite3.SQLITE_FULL: Cause.DISK,
    sqlite3.SQLITE_IOERR: Cause.DISK,
    sqlite3.SQLITE_READONLY: Cause.DISK,
    sqlite3.SQLITE_BUSY: Cause.DATABASE,
    sqlite3.SQLITE_CANTOPEN: Cause.DATABASE,
}
# The connection, a standby, a deadlock, resources, a lock, a shutdown and the system.
POSTGRESQL_STATES = ("08", "25006", "25P03", "40", "53", "55P03", "57", "58")


def outage_behind(error: BaseException | None) -> Outage | None:
    """The first error is often buried: SQLite rolls back by itself, and Django then trips."""
    while error:
        if cause := _cause_of(error):
            return Outage(cause, str(error).partition("\n")[0])
        error = error.__cause__ or error.__context__
    return None


def _cause_of(error: BaseException) -> Cause | None:
    match error:
        case ModelAwayError():
            return Cause.MODEL
        case psycopg.errors.DiskFull():
            return Cause.DISK
        case OSError() if error.errno in ERRNOS:
            return Cause.DISK
        case sqlite3.OperationalError(sqlite_errorcode=code):
            return SQLITE_CODES.get(code & 0xFF)  # the higher bits only refine it
        case psycopg.OperationalError(sqlstate=None):  # the server said nothing
            return Cause.DATABASE
        case psycopg.Error(sqlstate=str(state)) if state.startswith(POSTGRESQL_STATES):
            return Cause.DATABASE
    return None
