"""All that a site holds, as its models read it. Run as a module, it prints that."""

import hashlib
import json
import os

import django
from django.apps import apps
from django.conf import settings


def contents():
    rows = {
        model._meta.label: {
            str(row[model._meta.pk.attname]): row for row in model._base_manager.values()
        }
        for model in apps.get_models(include_auto_created=True)
    }
    stored = settings.DATA_DIR / "files"
    files = {
        path.relative_to(stored).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in stored.rglob("*")
        if path.is_file()
    }
    everything = {"rows": rows, "files": files, "secret_key": settings.SECRET_KEY}
    return json.loads(json.dumps(everything, default=str))


def set_up():
    os.environ["DJANGO_SETTINGS_MODULE"] = "hakem.settings"
    django.setup()
    from moderation.management.migrating import migrate

    migrate()  # as every command does


if __name__ == "__main__":
    set_up()
    print(json.dumps(contents()))
