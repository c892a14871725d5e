"""What a person says of a post, checked and made whole."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Self

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from annotations.checks import check_label
from annotations.database.prepared import prepared
from annotations.label import TERM_FIELDS, Label, LabelError
from annotations.models import Term
from moderation.models import Action, Decision, Queue, Revision
from moderation.review.errors import ErasedError


@dataclass(frozen=True)
class Answer:
    label: Label
    action: str = ""  # blank for the queue's
    other_reason: bool = False

    @classmethod
    def of(cls, decision: Decision) -> Self:
        return cls(decision.label, decision.action, decision.other_reason)

    def checked(self, revision: Revision, queue: Queue, shown: Iterable[Label]) -> Answer:
        """With its action filled in. Raises LabelError or ErasedError."""
        if revision.state == Revision.State.ERASED:
            raise ErasedError
        check_label(self.label, revision.text, _allowed_terms(shown))
        return Answer(self.label, self._action(queue), self.other_reason)

    def fields(self) -> dict[str, Any]:
        """As a decision holds it."""
        value = self.label.to_json()
        return {"value": value, "action": self.action, "other_reason": self.other_reason}

    def _action(self, queue: Queue) -> str:
        if self.label.verdict is None and (self.label != Label() or not self.other_reason):
            message = "is required, unless other_reason is set and no label given."
            raise LabelError("verdict", message)
        if not self.other_reason:
            return self.action or queue.policy[self.label.verdict]
        if self.action == Action.ALLOW:
            raise LabelError("action", "must be hide or remove when there is another reason.")
        return self.action or Action.REMOVE


def announcement_time(grace: bool) -> datetime:
    return timezone.now() + timedelta(seconds=settings.UNDO_SECONDS * grace)


def _allowed_terms(shown: Iterable[Label]) -> dict[str, set[str]]:
    """A label that was on show is always a valid answer, even if a term in it is retired."""
    allowed: dict[str, set[str]] = {field: set() for field in TERM_FIELDS}
    for kind, key in _terms_in_use():
        allowed[kind].add(key)
    for label in shown:
        for field in TERM_FIELDS:
            allowed[field].update(getattr(label, field) or ())
    return allowed


@prepared
def _terms_in_use() -> QuerySet[Term, tuple[str, str]]:
    return Term.objects.filter(retired=False).values_list("kind", "key")
