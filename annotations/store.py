"""Keep training labels."""

from collections.abc import Sequence

from annotations.digests import copy_digest, digest
from annotations.models import Example, StoredLabel


def store_labels(rows: Sequence[tuple[str, str, StoredLabel]]) -> None:
    """Each row is a text, its language and a new label for it, which starts as a vote."""
    wanted = {digest(text): (text, language) for text, language, _ in rows}
    examples = [
        Example(
            text=text,
            digest=key,
            copy_digest=(copies := copy_digest(text)),
            language=language,
            split=_split(copies),
        )
        for key, (text, language) in sorted(wanted.items())
    ]
    Example.objects.bulk_create(examples, ignore_conflicts=True)
    ids = dict(Example.objects.filter(digest__in=wanted).values_list("digest", "id"))
    for text, _, label in rows:
        label.example_id = ids[digest(text)]
    StoredLabel.objects.bulk_create([label for _, _, label in rows])


def _split(copies: str) -> str:
    return {0: Example.Split.TEST, 1: Example.Split.DEV}.get(
        int(copies, 16) % 10, Example.Split.TRAIN
    )
