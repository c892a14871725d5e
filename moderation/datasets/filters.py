"""Which labels a dataset or an export takes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import date
from typing import Any

from django.db.models import Q

from annotations.models import StoredLabel
from moderation.find.periods import within
from moderation.find.terms import names_term

ONLY = {
    "corrected": Q(method=StoredLabel.Method.CORRECTED),
    "audited": Q(audited_at__isnull=False),
    "unanimous": Q(unanimous=True),
    "drawn": Q(drawn=True),
    "people": Q(by_model=False),
    "real": Q(example__synthetic=False),
}


@dataclass(frozen=True, kw_only=True)
class Filters:
    """A label must pass every filter that is set: all of `only`, and any value of the others."""

    since: str = ""  # ISO dates, in UTC, both included
    until: str = ""
    languages: Sequence[str] = ()
    queues: Sequence[str] = ()
    collections: Sequence[str] = ()
    categories: Sequence[str] = ()
    groups: Sequence[str] = ()
    only: Sequence[str] = ()

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value}

    def of_labels(self) -> Q:
        found = self.matching("created_at", "example__language", "queue", "collection", "value")
        return Q(found, *(ONLY[name] for name in self.only))

    def matching(self, moment: str, language: str, queue: str, collection: str, value: str) -> Q:
        """All but `only`, given the fields that hold each thing."""
        since, until = (date.fromisoformat(d) if d else None for d in (self.since, self.until))
        found = within(since, until, moment)
        names = {language: self.languages, queue: self.queues, collection: self.collections}
        for field, wanted in names.items():
            if wanted:
                found &= Q((f"{field}__in", wanted))
        for kind, keys in (("categories", self.categories), ("groups", self.groups)):
            found &= Q(*(names_term(value, kind, key) for key in keys), _connector=Q.OR)
        return found
