"""Who has had their say on a post, and so may not check it."""

from django.db.models import Exists, F, OuterRef, Q, QuerySet

from moderation.models import Decision, Review, User


def says() -> QuerySet[Decision]:
    """The outcomes and votes that people gave and did not take back."""
    given = Decision.objects.filter(ruling__reversed_at=None).exclude(role=Decision.Role.GOLD)
    undone = Review.State.UNDONE
    return given.exclude(review__state=undone).exclude(lead__review__state=undone)


def took_part(user: User, lead: str = "lead") -> Q:
    """A filter on rows with a revision. Whoever judged a copy's `lead` judged the copy too."""
    posts = Q(revision=OuterRef("revision")) | Q(revision=OuterRef(f"{lead}__revision"))
    # By revision first, since one person may have a great many decisions.
    return Q(Exists(says().filter(posts).alias(by=F("user") + 0).filter(by=user.pk)))
