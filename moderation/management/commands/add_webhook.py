from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from moderation.management.base import SiteCommand
from moderation.models import Outbox, Source
from moderation.pages.webhooks.forms import USUAL_TYPES, NewEndpointForm
from moderation.webhooks.endpoints import add_endpoint


class Command(SiteCommand):
    help = "Send a source's events to a URL, and print the secret that signs them."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", metavar="source")
        parser.add_argument("url")
        parser.add_argument(
            "--events",
            nargs="+",
            choices=Outbox.Type.values,
            default=USUAL_TYPES,
            help="By default, all but post.scored.",
        )

    def handle(self, *args: Any, name: str, url: str, events: list[str], **options: Any) -> None:
        source = Source.objects.filter(kind=Source.Kind.PLATFORM, name=name).first()
        if not source:
            raise CommandError(f"No source is called {name}. Add it with add_source.")
        form = NewEndpointForm({"source": source, "url": url, "types": events})
        if not form.is_valid():
            raise CommandError(" ".join(str(e) for errors in form.errors.values() for e in errors))
        _endpoint, secret = add_endpoint(**form.cleaned_data, by=None)
        self.stdout.write(secret)
