"""What admins change in the taxonomy."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from annotations.models import Term
from moderation.models import Event, User

MAX_CATEGORIES = 9  # one for each digit key


@transaction.atomic
def save_term(term: Term, *, by: User) -> None:
    """Adds, rewords, retires or restores. Raises ValidationError."""
    if not term.pk and Term.objects.filter(kind=term.kind, key=term.key).exists():
        raise ValidationError(_("That key is taken, perhaps by a retired term."))
    term.save()
    in_use = Term.objects.filter(kind=Term.Kind.CATEGORY, retired=False).count()
    if not 0 < in_use <= MAX_CATEGORIES:
        raise ValidationError(_("From 1 to 9 categories must be in use, each on a digit key."))
    details = {"kind": term.kind, "key": term.key, "retired": term.retired}
    Event.objects.create(kind=Event.Kind.TERM_SAVED, user=by, details=details)
