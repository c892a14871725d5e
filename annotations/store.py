"""Keep training labels."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from django.db.models import QuerySet

from annotations.database.prepared import prepared
from annotations.database.rows import insert, new
from annotations.digests import copy_digest, digest
from annotations.models import Example, StoredLabel
from annotations.splits import TEST, TRAIN, Placing, hashed, is_frozen, strongest


def settled_labels() -> QuerySet[StoredLabel]:
    return StoredLabel.objects.filter(state=StoredLabel.State.SETTLED)


def store_labels(
    rows: Sequence[tuple[str, str, StoredLabel]], *, synthetic: Collection[str] = ()
) -> None:
    """Each row is a text, its language and a new label for it, which starts as a vote."""
    drawn = {text for text, _, label in rows if label.drawn}
    languages = {text: language for text, language, _ in rows}
    ids = store_examples(languages, drawn=drawn, synthetic=synthetic)
    for text, _, label in rows:
        label.example_id = ids[text]
    insert(label for _, _, label in rows)


def store_examples(
    languages: Mapping[str, str],
    *,
    stated: Iterable[tuple[str, str]] = (),
    drawn: Collection[str] = (),
    synthetic: Collection[str] = (),
) -> dict[str, int]:
    """The id of each text of `languages`. `stated` pairs some of them with a split.

    A new text that is `synthetic` stays in the training split for good, and so do its copies.
    """
    copies = {text: copy_digest(text) for text in languages}
    ids, held, written = {}, defaultdict(set), set()
    for pk, key, copy, split, is_stated, is_synthetic in _copies_of(set(copies.values())):
        ids[key] = pk
        held[copy].add(Placing(split, is_stated))
        if is_synthetic:
            written.add(copy)
    written |= {copies[text] for text in synthetic} - held.keys()

    claims = defaultdict(set)
    # The random share is a fair test only of texts that no model can have learnt from.
    unseen = [(text, TEST) for text in drawn if copies[text] not in held]
    for text, split in (*stated, *unseen):
        claims[copies[text]].add(Placing(split, is_stated=True))
    placings = {key: _place(key, held[key], claims[key]) for key in set(copies.values())}
    placings |= dict.fromkeys(written, Placing(TRAIN, is_stated=True))
    _move({key: placing for key, placing in placings.items() if held[key] - {placing}})

    digests = {text: digest(text) for text in languages}
    fresh = [
        new(
            Example,
            text=text,
            digest=key,
            copy_digest=copies[text],
            language=languages[text],
            split=placings[copies[text]].split,
            split_stated=placings[copies[text]].is_stated,
            synthetic=copies[text] in written,
        )
        for text, key in sorted(digests.items())
        if key not in ids
    ]
    # Another writer may just have stored the same text.
    insert(fresh, or_find_by=["digest"])
    ids |= {each.digest: each.pk for each in fresh}
    return {text: ids[key] for text, key in digests.items()}


@prepared
def _copies_of(keys: Collection[str]) -> QuerySet[Example, tuple[int, str, str, str, bool, bool]]:
    stored = Example.objects.filter(copy_digest__in=keys)
    return stored.values_list("id", "digest", "copy_digest", "split", "split_stated", "synthetic")


def _place(copies: str, held: set[Placing], claims: set[Placing]) -> Placing:
    wanted = strongest(held | claims or {hashed(copies)})
    # A model may have been tested on a frozen text, so it never moves towards training.
    if held and wanted.split not in (TEST, strongest(held).split) and is_frozen(copies):
        return strongest(held)
    return wanted


def _move(placings: Mapping[str, Placing]) -> None:
    for placing in set(placings.values()):
        keys = [key for key, each in placings.items() if each == placing]
        moved = Example.objects.filter(copy_digest__in=keys)
        moved.update(split=placing.split, split_stated=placing.is_stated)
