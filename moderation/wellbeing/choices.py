from django.db import transaction

from moderation.models import Wellbeing
from moderation.review.leases import held_by, release


@transaction.atomic
def save_wellbeing(wellbeing: Wellbeing) -> None:
    """Not logged: what someone shields themselves from is their own business."""
    wellbeing.save()
    # Posts that they already hold may be just what they have asked to be spared.
    release(held_by(wellbeing.user))
