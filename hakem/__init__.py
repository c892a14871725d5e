import os

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "hakem.settings")

# Imported here so that tasks are always sent through this app.
from hakem.celery import app as celery_app

__all__ = ["celery_app"]
