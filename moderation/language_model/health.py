"""Whether the language model is answering, and what to tell an admin if it is not."""

import logging
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from inference.language_model.client import Fault, LanguageModelError
from moderation.language_model.commissions import NOTHING_NEW
from moderation.models import LanguageModel

log = logging.getLogger(__name__)

# Fewer may only be posts that the model declines to read.
FAILING_FROM = 3
LONGEST_REST_SECONDS = 300
FAULT_NAMES = {
    Fault.UNREACHABLE: _("Could not connect. Check the address and its certificate."),
    Fault.TIMEOUT: _("It did not finish its reply in time."),
    Fault.REDIRECTED: _("The address redirects. Enter the final one."),
    Fault.KEY: _("The key was not accepted."),
    Fault.NOT_FOUND: _("The server knows no such path or model."),
    Fault.STATUS: _("The server answered with an error."),
    Fault.TOO_LARGE: _("The reply was over 1 MiB."),
    Fault.BROKEN: _("The reply was not in OpenAI's format."),
    Fault.CUT_SHORT: _("The model ran out of tokens before it finished."),
    Fault.UNUSABLE: _("The model declined, or did not answer in the form asked for."),
    NOTHING_NEW: _("The model wrote nothing new in that language."),
}


def explained(fault: str, status: int | None = None) -> str:
    return f"{FAULT_NAMES.get(fault, '')}{f' (HTTP {status})' if status else ''}"


def is_failing() -> bool:
    return LanguageModel.objects.filter(failures__gte=FAILING_FROM).exists()


def note_answer(model: LanguageModel) -> None:
    now = timezone.now()
    _as_held(model).update(
        lease_token=None, leased_until=now, answered_at=now, failures=0, fault="", status=None
    )


def note_failure(model: LanguageModel, error: LanguageModelError) -> None:
    """It rests for longer after each, to spare a server that is struggling."""
    log.warning("%s", error)
    rest = timedelta(seconds=min(2**model.failures, LONGEST_REST_SECONDS))
    _as_held(model).update(
        lease_token=None,
        leased_until=timezone.now() + rest,
        failures=model.failures + 1,
        fault=error.fault,
        status=error.status,
    )


def _as_held(model: LanguageModel) -> QuerySet[LanguageModel]:
    return LanguageModel.objects.filter(lease_token=model.lease_token)
