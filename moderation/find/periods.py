"""Days, as the site's clock has them."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

EARLIEST, LATEST = date(2000, 1, 1), date(2200, 1, 1)
# For this long after a row is made, one with a lower id may still be in an open transaction.
SETTLING = timedelta(seconds=30)


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


def day_of(moment: datetime) -> date:
    return moment.astimezone(timezone.get_default_timezone()).date()


def within(first_day: date | None, last_day: date | None, field: str = "created_at") -> Q:
    """Both days count. Unlike a `__date` lookup, this can use an index."""
    bounds = {"gte": first_day, "lt": last_day and min(last_day, LATEST) + timedelta(days=1)}
    return Q(**{f"{field}__{bound}": start_of(day) for bound, day in bounds.items() if day})


def last_settled(rows: QuerySet[Any], settling: timedelta) -> int:
    """The id up to which no more rows can appear."""
    old_enough = rows.filter(created_at__lt=timezone.now() - settling)
    return old_enough.order_by("id").values_list("id", flat=True).last() or 0
