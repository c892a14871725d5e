"""The admin's test of the settings. It sends a made-up post, and nobody's own."""

from annotations.label import Label
from inference.language_model.client import LanguageModelError
from moderation.language_model.health import note_answer, note_failure
from moderation.language_model.suggesting import ask
from moderation.models import LanguageModel

TRIAL_POST = "You are an idiot, and nobody wants you here."


def try_out(model: LanguageModel) -> Label:
    """An answer also ends its rest. Raises LanguageModelError."""
    # A worker that holds the lease will say how the model is, and must keep it.
    is_idle = model.lease_token is None
    try:
        label = ask(model, TRIAL_POST, [])
    except LanguageModelError as error:
        if is_idle:
            note_failure(model, error)
        raise
    if is_idle:
        note_answer(model)
    return label
