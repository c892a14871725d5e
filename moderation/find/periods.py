"""Days, as the site's clock has them."""

from datetime import date, datetime, time, timedelta

from django.db.models import Q
from django.utils import timezone


def start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


def within(first_day: date | None, last_day: date | None, field: str = "created_at") -> Q:
    """Both days count. Unlike a `__date` lookup, this can use an index."""
    bounds = {"gte": first_day, "lt": last_day and last_day + timedelta(days=1)}
    return Q(**{f"{field}__{bound}": start_of(day) for bound, day in bounds.items() if day})
