"""Every figure is worked out from counts that add up over days, queues and languages.

A small site counts them when asked. On a large one, a worker has counted them already.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from moderation.figures.scope import Period, Place, Scope
from moderation.models import Bookmark, Tally

Counts = defaultdict[str, Any]  # of numbers, by key
Facts = Iterable[tuple[Place, str, float]]

BOOKMARK = "figures"


def key(*parts: object) -> str:
    return "|".join(map(str, parts))


def parts_of(key: str) -> list[str]:
    return key.split("|")


def no_counts() -> Counts:
    return defaultdict(int)


@dataclass(frozen=True)
class Topic:
    name: str
    facts: Callable[[Period], Facts]

    def count(self, period: Period) -> Mapping[Place, Counts]:
        counts: defaultdict[Place, Counts] = defaultdict(no_counts)
        for place, name, amount in self.facts(period):
            counts[place][name] += amount
        return counts

    def total(self, scope: Scope) -> Counts:
        return self.by_spell(scope, {})[None]

    def by_spell(
        self, scope: Scope, spell_of: Mapping[date, date]
    ) -> defaultdict[date | None, Counts]:
        """The days that are in no spell add up under None."""
        sums: defaultdict[date | None, Counts] = defaultdict(no_counts)
        for day, counts in self._within(scope):
            add(sums[spell_of.get(day)], counts)
        return sums

    def _within(self, scope: Scope) -> Iterable[tuple[date, Counts]]:
        queues = scope.queues()
        if not Bookmark.objects.filter(name=BOOKMARK).exists():
            return [
                (place.day, counts)
                for place, counts in self.count(scope).items()
                if place.queue in queues and scope.language in ("", place.language)
            ]
        kept = Tally.objects.filter(
            topic=self.name, day__range=(scope.first_day, scope.last_day), queue__in=queues
        )
        own = kept.filter(language=scope.language) if scope.language else kept
        return own.values_list("day", "counts")


def add(sums: Counts, counts: Mapping[str, float]) -> None:
    for name, amount in counts.items():
        sums[name] += amount
