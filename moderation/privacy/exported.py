"""Know an erased post again in an older export, which has changed its id or its text."""

from collections.abc import Collection, Sequence

from annotations.models import PseudonymKey, StoredLabel
from annotations.privacy.details import find_details, replace_details
from annotations.privacy.pseudonyms import post_pseudonym
from moderation.models import ErasedAlias, Post, Revision, Source
from moderation.privacy.marks import mark_of


def remember_aliases(
    posts: Sequence[Post], revisions: Sequence[Revision], labels: Collection[int]
) -> list[int]:
    """Returns the labels that have already come back in under one of the pseudonyms."""
    if not (key := PseudonymKey.objects.first()):  # nothing was ever exported
        return []
    own = StoredLabel.objects.filter(pk__in=labels).exclude(reference="")
    rows = list(own.values_list("reference", "origin", "collection", "method", "example__text"))
    by_id = {post.pk: post for post in posts}
    for revision in revisions:
        post = by_id[revision.post_id]
        collection = post.source.name if post.source.kind == Source.Kind.COLLECTION else ""
        rows.append((post.external_id, post.source.name, collection, "", revision.text))

    pseudonyms = {post_pseudonym(bytes.fromhex(key.secret), *row) for row in rows}
    redacted = {
        _pair(id, replace_details(text, details))
        for id, *_, text in rows
        if (details := find_details(text))
    }
    aliases = (ErasedAlias(mark=mark_of(alias)) for alias in pseudonyms | redacted)
    ErasedAlias.objects.bulk_create(aliases, ignore_conflicts=True)
    returned = StoredLabel.objects.filter(reference__in=pseudonyms)
    return list(returned.filter(method=StoredLabel.Method.IMPORTED).values_list("id", flat=True))


def aliases_among(rows: Collection[tuple[str, str]]) -> set[tuple[str, str]]:
    """Of these ids and texts, those under which an erased post may have been exported."""
    if not ErasedAlias.objects.exists():
        return set()
    marks = {row: {mark_of(row[0]), mark_of(_pair(*row))} for row in rows}
    known = ErasedAlias.objects.filter(mark__in=set().union(*marks.values()))
    found = set(known.values_list("mark", flat=True))
    return {row for row, own in marks.items() if own & found}


def _pair(id: str, text: str) -> str:
    return f"{id}\0{text}"
