from django.db.models import QuerySet

from annotations.models import StoredLabel


def settled_labels() -> QuerySet[StoredLabel]:
    return StoredLabel.objects.filter(state=StoredLabel.State.SETTLED)
