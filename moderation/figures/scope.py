"""Which posts a figure is about."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet

from moderation.find.periods import day_of, within
from moderation.models import Decision, Queue, Source, Task
from moderation.models.work import IS_CURRENT

# Samples and synthetic posts never count.
IS_REAL = Q(revision__post__source__kind__in=(*Source.LIVE_KINDS, Source.Kind.COLLECTION))


class Place(NamedTuple):
    day: date
    queue: int
    language: str


def posts() -> QuerySet[Task]:
    """One task for each post, of any date."""
    return Task.of_posts.filter(IS_CURRENT)


@dataclass(frozen=True)
class Period:
    first_day: date
    last_day: date

    def rows(
        self, among: QuerySet[Task] | QuerySet[Decision], *fields: Any, by: str = "created_at"
    ) -> Iterator[tuple[Any, ...]]:
        """The place of each row whose time `by` is in the period, then its fields."""
        own = among.filter(IS_REAL, within(self.first_day, self.last_day, by))
        rows = own.order_by().values_list(by, "queue", "revision__language", *fields)
        for time, queue, language, *values in rows.iterator():
            yield Place(day_of(time), queue, language), *values


@dataclass(frozen=True)
class Scope(Period):
    queue: Queue | None = None
    language: str = ""

    def queues(self) -> list[int]:
        """A collection counts only when its queue is chosen."""
        live = Queue.objects.filter(collection=None).values_list("id", flat=True)
        return [self.queue.pk] if self.queue else list(live)

    def spells(self, most: int) -> dict[date, date]:
        """For each day, the first of its spell. Spells are days, or else whole weeks."""
        days = (self.last_day - self.first_day).days + 1
        length = 1 if days <= most else 7 * ceil(days / most / 7)
        return {
            self.first_day + timedelta(n): self.first_day + timedelta(n - n % length)
            for n in range(days)
        }
