from typing import Any

from django.db.models import IntegerField, QuerySet, Subquery


class CountUpTo(Subquery):
    """Counting stops at `most`, so that it costs the same on a site of any size."""

    template = "(SELECT count(*) FROM (%(subquery)s) counted)"

    def __init__(self, rows: QuerySet[Any], most: int) -> None:
        super().__init__(rows.values("id")[:most], output_field=IntegerField())
