"""Know an erased text again, without keeping anything that would confirm a guess at it."""

from collections.abc import Collection, Sequence

from django.utils.crypto import salted_hmac

from moderation.models import Revision


def mark_of(text: str) -> str:
    return salted_hmac("erased text", text, algorithm="sha256").hexdigest()


def erased_among(rows: Collection[tuple[str, str]]) -> set[tuple[str, str]]:
    """Of these ids and texts, those of an erased post from any source."""
    erased = Revision.objects.filter(
        state=Revision.State.ERASED, post__external_id__in={id for id, _text in rows}
    )
    marks = set(erased.values_list("post__external_id", "digest"))
    return {(id, text) for id, text in rows if (id, mark_of(text)) in marks} if marks else set()


def forget_erased_parents(source: int, revisions: Sequence[Revision]) -> None:
    """Blanks, without saving, each parent text that is that of a post which the source erased."""
    replies = [(each, mark_of(each.parent_text)) for each in revisions if each.parent_text]
    erased = Revision.objects.filter(state=Revision.State.ERASED, post__source=source)
    marks = set(
        erased.filter(digest__in={mark for _, mark in replies}).values_list("digest", flat=True)
    )
    for reply, mark in replies:
        if mark in marks:
            reply.parent_text, reply.parent_digest = "", None
