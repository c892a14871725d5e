"""django-environ reads a mail URL into the `EMAIL_*` settings, which `MAILERS` has replaced."""

from typing import Any

from environ import Env

TIMEOUT_SECONDS = 10
OPTIONS = {
    "EMAIL_HOST": "host",
    "EMAIL_PORT": "port",
    "EMAIL_HOST_USER": "username",
    "EMAIL_HOST_PASSWORD": "password",
    "EMAIL_USE_TLS": "use_tls",
    "EMAIL_USE_SSL": "use_ssl",
    "EMAIL_FILE_PATH": "file_path",
}


def from_url(url: str) -> dict[str, Any]:
    read = Env.email_url_config(url)
    options = {option: read[name] for name, option in OPTIONS.items() if read.get(name)}
    if url.startswith("smtp"):
        options["timeout"] = TIMEOUT_SECONDS
    return {"BACKEND": read["EMAIL_BACKEND"], "OPTIONS": options}
