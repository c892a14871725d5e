from typing import Any

from moderation.management.base import SiteCommand
from moderation.people.keys import live_keys
from moderation.people.rates import last_use


class Command(SiteCommand):
    help = "List the API keys that work, separated by tabs. Times are in UTC."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write("number\tkey\tkind\towner\tadded\tlast used\tworks until")
        for key in live_keys().select_related("source", "user"):
            times = [key.created_at, last_use(key), key.expires_at]
            cells = [key.pk, key, "source" if key.source else "person", key.owner]
            cells += [f"{time:%Y-%m-%d %H:%M}" if time else "-" for time in times]
            self.stdout.write("\t".join(map(str, cells)))
