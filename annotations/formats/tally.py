"""Count an export's rows as they go by."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from annotations.formats.record import PREDICTED, SETTLED, Record, scheme_column
from annotations.label import TERM_FIELDS
from annotations.schemes import partial_verdict

UNKNOWN = "unknown"


class Tally:
    def __init__(self) -> None:
        self.states: Counter[str] = Counter()
        self.origins: Counter[tuple[str, bool]] = Counter()  # and whether a model labelled it
        self.synthetic = 0  # of the settled labels
        self.models: Counter[str] = Counter()
        # Of the settled labels: by what is counted, then by its value and the split.
        self.balance: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._digest = hashlib.sha256()

    @property
    def checksum(self) -> str:
        return self._digest.hexdigest()

    def counting(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            self.states[record.state] += 1
            if record.state == PREDICTED:
                self.models[record.model_version or UNKNOWN] += 1
            else:
                # Predictions are not frozen, so they stay out of the checksum.
                self._digest.update(record.line)
            if record.state == SETTLED:
                self._count_settled(record)
            yield record

    def _count_settled(self, record: Record) -> None:
        self.origins[record.origin or UNKNOWN, bool(record.by_model)] += 1
        self.synthetic += bool(record.synthetic)
        schemes = map(scheme_column, record.schemes)
        for name in ("verdict", "language", "method", *TERM_FIELDS, *schemes):
            value = partial_verdict(record.label) if name == "verdict" else record.row[name]
            for each in value if isinstance(value, list) else [value or UNKNOWN]:
                self.balance[name][each, record.split] += 1
