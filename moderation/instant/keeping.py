"""Queue what a drop-in endpoint was sent, if its source wants that."""

import re
from collections.abc import Sequence

from django.utils.crypto import salted_hmac

from moderation.intake.receive import Incoming, receive
from moderation.models import Source

_FITS_AN_ID = re.compile(r"[\w.:-]{1,150}", re.ASCII).fullmatch


def keep(
    source: Source, texts: Sequence[str], *, do_not_store: bool, token: str = ""
) -> list[str | None]:
    """Each text's id as a post, or None where nothing is stored."""
    is_wanted = source.queues_drop_ins and not do_not_store
    ids = [_post_id(text, token) if is_wanted and text.strip() else None for text in texts]
    if rows := [Incoming(id, text) for id, text in zip(ids, texts, strict=True) if id]:
        receive(source, rows)
    return ids


def _post_id(text: str, token: str) -> str:
    # From the text, so that a retry adds no post, and a token that never changes edits none.
    # Keyed, since an id outlives an erasure and must not confirm a guess at the text.
    own = salted_hmac("drop-in post", f"{token}\0{text}", algorithm="sha256").hexdigest()[:24]
    return f"{token}:{own}" if _FITS_AN_ID(token) else own
