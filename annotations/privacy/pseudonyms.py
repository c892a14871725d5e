"""Names that stay the same between a site's exports, and that only its key can link to anyone."""

import hmac
import json

from annotations.formats.record import Record

DIGITS = 20


def pseudonymise(record: Record, key: bytes) -> Record:
    id, author, labeller = record.id, record.author, record.labeller
    source = record.origin, record.collection
    return record.but(
        id=post_pseudonym(key, id, *source, record.method, record.text) if id else None,
        author=_name(key, "author", author, *source) if author else None,
        labeller=_name(key, "labeller", labeller) if labeller else None,
    )


def post_pseudonym(
    key: bytes,
    id: str,
    origin: str | None,
    collection: str | None,
    method: str | None,
    text: str | None,
) -> str:
    # Two sources may use the same ids, and so may two imported files of one origin.
    wording = text if method == "imported" else None
    return _name(key, "post", id, origin or None, collection or None, wording)


def _name(key: bytes, kind: str, real: str, *scope: str | None) -> str:
    message = json.dumps([kind, real, *scope]).encode()
    return f"{kind}-{hmac.digest(key, message, 'sha256').hex()[:DIGITS]}"
