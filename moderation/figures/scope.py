"""Which posts a figure is about."""

from dataclasses import dataclass
from datetime import date, timedelta
from math import ceil

from django.db.models import Q, QuerySet

from moderation.find.periods import within
from moderation.models import Decision, Queue, Source, Task
from moderation.models.work import IS_CURRENT


@dataclass(frozen=True)
class Scope:
    first_day: date
    last_day: date
    queue: Queue | None = None
    language: str = ""

    def during(self, field: str) -> Q:
        return within(self.first_day, self.last_day, field)

    def tasks(self) -> QuerySet[Task]:
        """One for each post, of any date."""
        return Task.of_posts.filter(IS_CURRENT, self._fitting())

    def decisions(self, among: QuerySet[Decision]) -> QuerySet[Decision]:
        return among.filter(self._fitting(), self.during("created_at"))

    def spells(self, most: int) -> dict[date, date]:
        """For each day, the first of its spell. Spells are days, or else whole weeks."""
        days = (self.last_day - self.first_day).days + 1
        length = 1 if days <= most else 7 * ceil(days / most / 7)
        return {
            self.first_day + timedelta(n): self.first_day + timedelta(n - n % length)
            for n in range(days)
        }

    def _fitting(self) -> Q:
        """Samples never count, and a collection only when its queue is chosen."""
        kinds = [*Source.LIVE_KINDS, *[Source.Kind.COLLECTION] * bool(self.queue)]
        chosen = {"queue": self.queue, "revision__language": self.language}
        fitting = Q(**{name: value for name, value in chosen.items() if value})
        return fitting & Q(revision__post__source__kind__in=kinds)
