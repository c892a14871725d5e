"""What the workers would have done over all that time, so that they are idle afterwards."""

from math import inf

from annotations.models import StoredLabel
from inference.versions import deployments
from moderation.datasets.places import note_places
from moderation.figures.keeping import keep_tallies
from moderation.find.text_index import index_some
from moderation.models import LabelSweep


def catch_up() -> None:
    last = StoredLabel.objects.latest("id").pk
    for deployment in deployments().values():
        LabelSweep.objects.create(deployment=deployment, last_label=last)
    while index_some(100_000) or note_places():
        pass
    keep_tallies(seconds=inf)
