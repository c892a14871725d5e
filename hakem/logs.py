"""Keep posts' text and secrets out of the logs, whichever library is writing."""

import logging
import re
import sqlite3
import traceback
from collections.abc import Iterator
from copy import copy
from typing import Any

FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"
# Any other error may quote what it was given. These, and their subclasses, open with a line about
# the machine or the code. They go by name, since each database and broker has its own.
HARMLESS_ERRORS = {
    "AttributeError",
    "ConnectionError",
    "DamagedModelError",
    "ImportError",
    "ImproperlyConfigured",
    "IntegrityError",
    "InterfaceError",
    "NameError",
    "OSError",
    "OperationalError",
    "OutOfMemoryError",
    "TimeoutError",
}
# What follows the group is hidden.
PRIVATE = re.compile(
    r"""
      (\b) hakem_[\w-]{43}
    | (\b) whsec_[\w+/=]+
    | (://[^\s/:@]*:) [^\s/]+(?=@)           # the password in a URL
    | (/(?:setup|password/[\w-]+)/) [\w-]+   # a link that lets someone in
    | (\?) (?=\S*=)\S+                       # a query: a key, or what was searched for
    | (Invalid\ request\ from\ ip=[^'"]*) ['"].*   # gunicorn quotes what it cannot parse
    """,
    re.VERBOSE,
)


class DiscreetFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__(FORMAT)

    def format(self, record: logging.LogRecord) -> str:
        # Another handler may have cached the whole traceback on it.
        record = copy(record)
        record.exc_text = None
        if record.exc_info and (error := record.exc_info[1]):
            record.args = _without_errors(record.args, error)
        return PRIVATE.sub(_hide, super().format(record))

    def formatException(self, ei: Any) -> str:
        return "\nWhich led to:\n".join(
            "".join(["Traceback:\n", *traceback.format_tb(error.__traceback__), _summary(error)])
            for error in reversed(list(_chain(ei[1])))
        )


def guard_web_server() -> None:
    """gunicorn has handlers of its own, and logs requests that no middleware has seen."""
    for name in ("gunicorn.error", "gunicorn.access"):
        for handler in logging.getLogger(name).handlers:
            handler.setFormatter(DiscreetFormatter())


def _hide(match: re.Match[str]) -> str:
    return f"{match[match.lastindex or 0]}[hidden]"


def _without_errors(arguments: Any, error: BaseException) -> Any:
    if isinstance(arguments, dict):  # as Celery reports a failed task
        return arguments | {"exc": _summary(error)}
    return tuple(
        _summary(each) if isinstance(each, BaseException) else each for each in arguments or ()
    )


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    seen = set()
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        yield error
        error = error.__cause__ if error.__suppress_context__ else error.__context__


def _summary(error: BaseException) -> str:
    is_harmless = any(kind.__name__ in HARMLESS_ERRORS for kind in type(error).__mro__)
    message = str(error).partition("\n")[0] if is_harmless else "[hidden]"
    # SQLite calls some bad values operational errors, and quotes them.
    if any(isinstance(each, sqlite3.Error) for each in _chain(error)):
        message = re.sub(r"['\"].*", "[hidden]", message)
    return f"{type(error).__name__}: {message}"
