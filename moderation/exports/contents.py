"""What goes into one export."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from annotations.formats.card import Agreement
from annotations.formats.record import SETTLED, VOTE, Record
from annotations.models import Dataset, Example, StoredLabel
from moderation.datasets.filters import Filters
from moderation.datasets.selection import current_labels, terms_in_use, votes_behind
from moderation.datasets.statistics import refresh_statistics
from moderation.exports.agreement import agreement_of
from moderation.exports.batches import ids_of
from moderation.exports.labels import current_records, frozen_records
from moderation.exports.options import Options
from moderation.exports.predictions import predicted_records, unreviewed


@dataclass(frozen=True, kw_only=True)
class Contents:
    title: str
    facts: Mapping[str, str]
    terms: Mapping[str, Sequence[str]]
    agreement: Sequence[Agreement]
    rows: int
    records: Iterator[Record]


def contents_of(source: Dataset | Filters, options: Options) -> Contents:
    """The settled labels, then any votes, then any predictions."""
    if isinstance(source, Dataset):
        filters, title, terms = Filters(**source.filters), str(source), source.terms
        frozen = f"{source.created_at:%Y-%m-%d %H:%M} UTC"
        ids = ids_of(
            source.entries.all() if options.votes else source.entries.filter(state=SETTLED)
        )
        rows, records = len(ids), frozen_records(ids)
        entries = source.entries.filter(state=VOTE)
        votes = StoredLabel.objects.filter(pk__in=entries.values("label"))
    else:
        filters, title, terms = source, "Current labels", terms_in_use()
        frozen = "no, so a later export may differ"
        refresh_statistics(Example, StoredLabel)
        labels = current_labels(filters)
        votes = votes_behind(labels)
        ids, vote_ids = ids_of(labels), ids_of(votes) if options.votes else ()
        rows = len(ids) + len(vote_ids)
        records = chain(current_records(ids, SETTLED), current_records(vote_ids, VOTE))
    predicted = ids_of(unreviewed(filters)) if options.predictions else ()
    return Contents(
        title=title,
        facts={"Frozen": frozen, "Filters": _describe(filters)},
        terms=terms,
        agreement=agreement_of(votes),
        rows=rows + len(predicted),
        records=chain(records, predicted_records(predicted)),
    )


def _describe(filters: Filters) -> str:
    parts = (
        f"{name} {value if isinstance(value, str) else ', '.join(value)}"
        for name, value in filters.to_json().items()
    )
    return "; ".join(parts) or "none"
