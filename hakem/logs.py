"""Keep keys out of the web server's logs.

gunicorn quotes a request that it cannot parse or answer, before any middleware has seen it.
"""

import logging
import re

LOGGERS = ("", "gunicorn.error", "gunicorn.access", "django.server")
KEY = re.compile(r"(?<=[?&]key=)[^&\s'\"]+|hakem_[\w-]{43}")


class KeyHider(logging.Formatter):
    def __init__(self, inner: logging.Formatter) -> None:
        super().__init__()
        self.inner = inner

    def format(self, record: logging.LogRecord) -> str:
        return KEY.sub("[hidden]", self.inner.format(record))


def hide_keys() -> None:
    for name in LOGGERS:
        for handler in logging.getLogger(name).handlers:
            handler.setFormatter(KeyHider(handler.formatter or logging.Formatter()))
