"""The flags that choose labels."""

from argparse import ArgumentParser
from datetime import date
from typing import Any

from django.core.management import CommandError

from annotations.language import LANGUAGES
from annotations.models import StoredLabel, Term
from moderation.datasets.filters import ONLY, Filters
from moderation.models import Queue

NAMED = {
    "queues": "queue",
    "collections": "collection",
    "categories": "category",
    "groups": "group",
}


def day(text: str) -> str:
    return date.fromisoformat(text).isoformat()


def add_filter_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("filters", "All but the dates may be given several times.")
    for name in ("--since", "--until"):
        group.add_argument(name, type=day, metavar="YYYY-MM-DD", help="in UTC, and included")
    group.add_argument("--language", dest="languages", action="append", choices=LANGUAGES)
    for field, flag in NAMED.items():
        group.add_argument(f"--{flag}", dest=field, action="append", metavar="NAME")
    group.add_argument("--only", action="append", choices=ONLY)


def filters_from(options: dict[str, Any]) -> Filters:
    for field, flag in NAMED.items():
        for name in options[field] or ():
            if not _is_known(field, name):
                raise CommandError(f"There is no {flag} called {name}.")
    fields = ("since", "until", "languages", *NAMED, "only")
    return Filters(**{field: options[field] for field in fields if options[field]})


def _is_known(field: str, name: str) -> bool:
    if field in Term.Kind.values:
        return Term.objects.filter(kind=field, key=name).exists()
    # A label keeps the name that its queue had then.
    queues = (
        Queue.objects.filter(name=name)
        if field == "queues"
        else Queue.objects.filter(collection__name=name)
    )
    return queues.exists() or StoredLabel.objects.filter(**{NAMED[field]: name}).exists()
