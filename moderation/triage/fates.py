"""What became of the last day's posts."""

from collections import Counter
from datetime import timedelta

from django.db.models import Count, F
from django.db.models.lookups import IsNull
from django.utils import timezone

from moderation.models import Task
from moderation.models.work import IS_CURRENT, IS_LIVE

DAY = timedelta(days=1)


def last_day() -> Counter[str]:
    """Each post counts once: as read, copies, bulk, allow, hide, unreviewed or waiting.

    One that was withdrawn or erased while it waited is left out.
    """
    recent = Task.of_posts.filter(IS_LIVE, created_at__gt=timezone.now() - DAY)
    present = recent.filter(IS_CURRENT).exclude(state=Task.State.CANCELLED)
    fates = present.values_list(
        "state",
        "revision__post__decision__ruling__kind",
        IsNull(F("revision__post__decision__lead"), False),
    )
    counts: Counter[str] = Counter()
    for state, ruling, is_copy, count in fates.annotate(Count("id")):
        if state in (Task.State.DONE, Task.State.AUTOMATED):
            counts[ruling or ("copies" if is_copy else "read")] += count
        else:
            counts["unreviewed" if state == Task.State.UNREVIEWED else "waiting"] += count
    return counts
