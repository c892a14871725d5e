"""Start and stop the rules that act without a person."""

from collections.abc import Collection, Mapping

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet

from annotations.language import LANGUAGES
from inference.versions import Serving, serving
from moderation.capacity.estimates import Thresholds
from moderation.models import Action, Event, Ruling, Task, User
from moderation.triage.controls import WAITING, hold_controls, mark_stale


def thresholds_in_force(languages: Collection[str] = LANGUAGES) -> list[Ruling]:
    """One that was set for a version which is not live is idle."""
    active = list(Ruling.objects.filter(is_active=True, language__in=languages).order_by("id"))
    versions = serving() if active else {}
    return [each for each in active if each.version_id == versions[each.language].pk]


@transaction.atomic
def set_thresholds(chosen: Mapping[str, Thresholds], versions: Serving, *, by: User) -> None:
    hold_controls()
    for language, own in chosen.items():
        for kind, score in ((Ruling.Kind.ALLOW, own.allow), (Ruling.Kind.HIDE, own.hide)):
            replace_ruling(kind, language, by, score=score, version=versions[language])
    mark_stale(WAITING)


@transaction.atomic
def set_closing(*, hours: int, below: float, by: User) -> None:
    hold_controls()
    replace_ruling(Ruling.Kind.CLOSE, "", by, score=below, hours=hours)


@transaction.atomic
def end_rulings(rulings: QuerySet[Ruling], *, by: User) -> None:
    """What they have done stands."""
    hold_controls()
    for ruling in rulings.filter(is_active=True):
        Ruling.objects.filter(pk=ruling.pk).update(is_active=False)
        Event.objects.create(kind=Event.Kind.RULING_ENDED, user=by, details={"ruling": ruling.pk})
        mark_stale(WAITING & Q(ruling=ruling))


def make_ruling(**values: object) -> Ruling:
    ruling = Ruling.objects.create(**values)
    details = {"ruling": ruling.pk}
    Event.objects.create(kind=Event.Kind.RULING_MADE, user=ruling.user, details=details)
    return ruling


def spot_checks(ruling: Ruling) -> dict[str, int]:
    """How many of a threshold's spot checks people have decided, and how many the other way."""
    checked = ruling.tasks.filter(reason=Task.Reason.SPOT_CHECK, state=Task.State.DONE)
    allowed = Q(revision__post__decision__action=Action.ALLOW)
    wrong = allowed if ruling.kind == Ruling.Kind.HIDE else ~allowed
    decided = checked.filter(
        revision__post__decision__revision=F("revision"), revision__post__decision__ruling=None
    )
    return decided.aggregate(checked=Count("id"), wrong=Count("id", filter=wrong))


def replace_ruling(kind: str, language: str, by: User, **values: object) -> None:
    active = Ruling.objects.filter(kind=kind, language=language, is_active=True)
    if not active.filter(**values).exists():
        end_rulings(active, by=by)
        if values["score"] is not None:
            make_ruling(kind=kind, language=language, user=by, is_active=True, **values)
