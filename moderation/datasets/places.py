"""The queues and collections that labels name. A label keeps the name that its queue had then."""

from django.db.models import QuerySet

from annotations.models import StoredLabel
from moderation.find.periods import SETTLING, last_settled
from moderation.models import Bookmark

BOOKMARK = "places"
AT_ONCE = 100_000


def places() -> set[tuple[str, str]]:
    bookmark = _bookmark()
    return _with_later(bookmark, StoredLabel.objects.filter(pk__gt=bookmark.last_id))


def note_places() -> bool:
    """One batch, so that a page has only the newest labels to read. False if there were none."""
    bookmark = _bookmark()
    last_id = min(last_settled(StoredLabel.objects.all(), SETTLING), bookmark.last_id + AT_ONCE)
    if last_id <= bookmark.last_id:
        return False
    labels = StoredLabel.objects.filter(pk__gt=bookmark.last_id, pk__lte=last_id)
    Bookmark(BOOKMARK, last_id, sorted(_with_later(bookmark, labels))).save()
    return True


def _bookmark() -> Bookmark:
    return Bookmark.objects.filter(name=BOOKMARK).first() or Bookmark(BOOKMARK)


def _with_later(bookmark: Bookmark, labels: QuerySet[StoredLabel]) -> set[tuple[str, str]]:
    return {*map(tuple, bookmark.found), *labels.values_list("queue", "collection").distinct()}
