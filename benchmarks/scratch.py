"""Keep a scratch site apart from a real one whose settings are in the environment.

With the real site's storage, say, its sweeps would delete every file that it does not know.
"""

import os
from collections.abc import Mapping
from pathlib import Path

import django
from django.core.management import call_command

SETTINGS = ("HAKEM_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")
# These describe the machine or the tests, and no site.
KEPT = ("HAKEM_CACHE_DIR", "HAKEM_DEVICE", "HAKEM_TEST_", "HAKEM_UNDER_TEST")


def scratch_environment(data: Path, **settings: str) -> dict[str, str]:
    """On SQLite and the folder broker, unless `settings` name others."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(KEPT) or not name.startswith(SETTINGS)
    }
    return inherited | {"HAKEM_DATA_DIR": str(data), "DATABASE_URL": "", "REDIS_URL": ""} | settings


def take_on(environment: Mapping[str, str]) -> None:
    for name in os.environ.keys() - environment.keys():
        del os.environ[name]
    os.environ.update(environment)


def set_up_django(environment: Mapping[str, str]) -> None:
    """This process becomes a part of that site, for good."""
    take_on({**environment, "DJANGO_SETTINGS_MODULE": "hakem.settings"})
    django.setup()
    call_command("migrate", verbosity=0)
