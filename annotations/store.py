"""Keep training labels."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from annotations.digests import copy_digest, digest
from annotations.models import Example, StoredLabel
from annotations.splits import TEST, TRAIN, Placing, hashed, is_frozen, strongest


def store_labels(
    rows: Sequence[tuple[str, str, StoredLabel]], *, synthetic: Collection[str] = ()
) -> None:
    """Each row is a text, its language and a new label for it, which starts as a vote."""
    drawn = {text for text, _, label in rows if label.drawn}
    languages = {text: language for text, language, _ in rows}
    ids = store_examples(languages, drawn=drawn, synthetic=synthetic)
    for text, _, label in rows:
        label.example_id = ids[text]
    StoredLabel.objects.bulk_create([label for _, _, label in rows])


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
    stored = Example.objects.filter(copy_digest__in=set(copies.values()))
    ids, held, written = {}, defaultdict(set), set()
    for each in stored.defer("text"):
        ids[each.digest] = each.pk
        held[each.copy_digest].add(Placing(each.split, each.split_stated))
        if each.synthetic:
            written.add(each.copy_digest)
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
        Example(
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
    # An update that changes nothing, to learn the id of a text that another writer just stored.
    Example.objects.bulk_create(
        fresh, update_conflicts=True, unique_fields=["digest"], update_fields=["copy_digest"]
    )
    ids |= {each.digest: each.pk for each in fresh}
    return {text: ids[key] for text, key in digests.items()}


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
