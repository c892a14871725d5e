"""The labels that count now."""

from django.db.models import BigIntegerField, Exists, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotations.models import StoredLabel, Term
from annotations.store import settled_labels
from moderation.datasets.filters import Filters
from moderation.models import Decision

MADE_HERE = ~Q(method=StoredLabel.Method.IMPORTED)
# A collection may have the name of a platform.
SAME_POST = {name: OuterRef(name) for name in ("reference", "origin", "collection")}


def current_labels(filters: Filters) -> QuerySet[StoredLabel]:
    """One for each post: that of its newest labelled wording. An imported id is no key."""
    # By wording and not by time, since someone may finish an old wording after the new one.
    decisions = Decision.objects.filter(
        training_label=OuterRef("pk"), revision__post__external_id=OuterRef("reference")
    )
    newest = Subquery(decisions.order_by("-revision").values("revision")[:1])
    wording = Coalesce(newest, 0, output_field=BigIntegerField())
    labels = settled_labels().alias(wording=wording)
    later = Q(wording__gt=OuterRef("wording"))
    later |= Q(wording=OuterRef("wording"), pk__gt=OuterRef("pk"))
    rivals = labels.filter(MADE_HERE, **SAME_POST).exclude(pk=OuterRef("pk")).filter(later)
    return labels.filter(filters.of_labels(), ~MADE_HERE | ~Exists(rivals))


def votes_behind(labels: QuerySet[StoredLabel]) -> QuerySet[StoredLabel]:
    votes = StoredLabel.objects.filter(state=StoredLabel.State.VOTE)
    same = {name: OuterRef(name) for name in ("example", "origin", "reference")}
    return votes.filter(Exists(labels.filter(**same)))


def terms_in_use() -> dict[str, list[str]]:
    terms = Term.objects.filter(retired=False)
    return {kind: [term.key for term in terms if term.kind == kind] for kind in Term.Kind.values}
