"""E-mail the supervisors who asked for it. No alert holds a post's text."""

import logging
from collections.abc import Callable
from datetime import timedelta
from smtplib import SMTPDataError, SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import send_mail
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from moderation.models import Alert, Queue, Role, Task, User
from moderation.models.work import IS_LIVE
from moderation.review.order import riskiest_first
from moderation.triage.backlog import backlogs
from moderation.triage.risk import THREAT
from moderation.webhooks.health import failing

log = logging.getLogger(__name__)

BURST, USUAL = timedelta(minutes=10), timedelta(hours=2)
SPIKE_FACTOR, SMALLEST_SPIKE = 3, 100


def send_alerts() -> None:
    if not settings.SENDS_EMAIL:
        return
    people = User.objects.filter(is_active=True).exclude(role=Role.MODERATOR).exclude(email="")
    sent = dict(Alert.objects.values_list("kind", "sent_at"))
    for kind, (quiet, check) in CHECKS.items():
        now, last = timezone.now(), sent.get(kind)
        wanting = [person for person in people if kind in person.alerts]
        if not wanting or (last and now < last + quiet) or not (detail := check()):
            continue
        try:
            reached = [person for person in wanting if _send(person, kind, detail)]
        except OSError as error:
            log.warning("An alert could not be sent, and will be tried again: %s", error)
            return
        if reached:
            Alert.objects.update_or_create(kind=kind, defaults={"sent_at": now})


def _send(person: User, kind: Alert.Kind, detail: str) -> bool:
    """False if the mail server refuses this one, which must not keep it from the others."""
    with translation.override(person.language or settings.LANGUAGE_CODE):
        advice = _("See the Queues page. You can turn these alerts off on your account page.")
        if kind == Alert.Kind.WEBHOOK:
            advice = _("Decisions may not be reaching the platform. See Settings, then Webhooks.")
        subject, body = f"Hakem: {kind.label}", f"{kind.label}: {detail}\n\n{advice}\n"
    try:
        send_mail(subject, body, None, [person.email])
    except (SMTPRecipientsRefused, SMTPDataError) as error:
        log.warning("An alert to user %s was refused: %s", person.pk, type(error).__name__)
        return False
    return True


def _threats() -> str:
    lines = (riskiest_first(line) for line in (Task.Line.LIVE, Task.Line.ESCALATED))
    return str(sum(line.filter(IS_LIVE, risk__gte=THREAT).count() for line in lines) or "")


def _spike() -> str:
    start = timezone.now() - BURST
    live = Task.of_posts.filter(IS_LIVE)
    lately = live.filter(created_at__gte=start).count()
    usual = live.filter(created_at__range=(start - USUAL, start)).count() * (BURST / USUAL)
    is_spike = lately >= max(SMALLEST_SPIKE, SPIKE_FACTOR * usual)
    return f"{usual:.0f} → {lately} / {BURST.seconds // 60} min" if is_spike else ""


def _late_queues() -> str:
    return ", ".join(
        each.queue.name for each in backlogs(Queue.objects.filter(collection=None)) if each.is_late
    )


def _failing_webhooks() -> str:
    return ", ".join(sorted({endpoint.source.name for endpoint in failing()}))


# For each kind, how long it keeps quiet after an alert, and what there is to say, if anything.
CHECKS: dict[Alert.Kind, tuple[timedelta, Callable[[], str]]] = {
    Alert.Kind.THREAT: (timedelta(minutes=30), _threats),
    Alert.Kind.SPIKE: (timedelta(hours=1), _spike),
    Alert.Kind.TARGET: (timedelta(hours=4), _late_queues),
    Alert.Kind.WEBHOOK: (timedelta(hours=12), _failing_webhooks),
}
