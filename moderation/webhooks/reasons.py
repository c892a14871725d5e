"""Why a post was treated so, in words for its author. Nothing that a moderator typed is in it."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext_lazy as _

from annotations.models import Term
from moderation.models import Action, Decision

ACTIONS: dict[str, Any] = {
    Action.ALLOW: _("Your post is allowed."),
    Action.HIDE: _("Your post has been hidden."),
    Action.REMOVE: _("Your post has been removed."),
}
GROUNDS = {
    "allowed": "",
    "hate": _("It was found to be hate speech."),
    "offensive": _("It was found to be abusive."),
    "other": _("It was found to break this site's rules."),
}
TERM_LISTS = {
    "categories": _("What was found: %(terms)s."),
    "targets": _("It targets people because of: %(terms)s."),
}
BY_PERSON = _("A moderator made this decision.")
BY_RULE = _("An automated system made this decision.")


def reason_for(decision: Decision, language: str, terms: Sequence[Term]) -> dict[str, Any]:
    """Its `text` is in the post's language, or failing that in English."""
    ground, translations = _ground(decision), {}
    for code, _name in settings.LANGUAGES:
        with translation.override(code):
            translations[code] = _statement(decision, ground, terms)
    language = language if language in translations else settings.LANGUAGE_CODE
    text = translations[language]
    return {"code": ground, "language": language, "text": text, "translations": translations}


def _ground(decision: Decision) -> str:
    if decision.action == Action.ALLOW:
        return "allowed"
    verdict: str = decision.value["verdict"]
    return "other" if decision.other_reason or verdict == "none" else verdict


def _statement(decision: Decision, ground: str, terms: Sequence[Term]) -> str:
    sentences = [ACTIONS[decision.action], GROUNDS[ground]]
    comma = "، " if translation.get_language_bidi() else ", "
    for kind, sentence in TERM_LISTS.items() if ground in ("hate", "offensive") else ():
        keys = decision.value[kind] or ()
        if names := [term.name for term in terms if term.kind == kind and term.key in keys]:
            sentences.append(sentence % {"terms": comma.join(names)})
    sentences.append(BY_PERSON if decision.user_id else BY_RULE)
    return " ".join(filter(None, map(str, sentences)))
