"""Names that stay the same between a site's exports, and that only its key can link to anyone."""

import hmac
import json
from dataclasses import replace

from annotations.formats.record import Record

DIGITS = 20


def pseudonymise(record: Record, key: bytes) -> Record:
    def name(kind: str, real: str | None, *scope: str | None) -> str | None:
        if not real:
            return None
        message = json.dumps([kind, real, *scope]).encode()
        return f"{kind}-{hmac.digest(key, message, 'sha256').hex()[:DIGITS]}"

    # Two sources may use the same ids, and so may two imported files of one origin.
    source = record.origin, record.collection
    wording = record.text if record.method == "imported" else None
    return replace(
        record,
        id=name("post", record.id, *source, wording),
        author=name("author", record.author, *source),
        labeller=name("labeller", record.labeller),
    )
