"""Ask the language model for whatever is wanted, one request at a time across all workers."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial
from uuid import uuid4

from django.utils import timezone

from inference.language_model.client import LanguageModelError
from moderation.language_model.commissions import open_commissions, write_some
from moderation.language_model.health import note_answer, note_failure
from moderation.language_model.suggesting import next_to_suggest, suggest_for
from moderation.models import LanguageModel

# Beyond the request's own deadline. If its worker dies, another takes over after this.
SPARE = timedelta(seconds=60)


def ask_once() -> bool:
    """False if nothing is wanted, or the model is off, busy or resting."""
    free = LanguageModel.objects.filter(leased_until__lte=timezone.now())
    if not (model := free.first()) or not (request := _next_request(model)):
        return False
    until, token = timezone.now() + timedelta(seconds=model.seconds) + SPARE, uuid4()
    # Every lease and every save moves `leased_until`, so what was read above is still true.
    if not free.filter(leased_until=model.leased_until).update(
        lease_token=token, leased_until=until
    ):
        return False
    model.lease_token = token
    try:
        request()
    except LanguageModelError as error:
        note_failure(model, error)
    else:
        note_answer(model)
    return True


def _next_request(model: LanguageModel) -> Callable[[], None] | None:
    """Commissions come first, since they end and a queue may not."""
    if job := open_commissions().select_related("term").first():
        return partial(write_some, job, model.endpoint)
    revision = next_to_suggest()
    return partial(suggest_for, revision, model) if revision else None
