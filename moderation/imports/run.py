"""Store a file's rows a batch at a time. The count of rows read is kept with each batch."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import cast

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext

from annotations.imported import ImportedLabel, store_imported
from annotations.reading.errors import BadRowError, ReadError
from moderation.imports.rows import Item, Rows
from moderation.intake.receive import Incoming, receive
from moderation.models import BadRow, Import, Source
from moderation.pacing import breathe
from moderation.privacy.exported import aliases_among
from moderation.privacy.marks import erased_among

BATCH_ROWS = 2000
BATCH_CHARACTERS = 1_000_000


@dataclass
class Batch:
    rows: int = 0
    share_read: float = 0
    items: list[Item] = field(default_factory=list)
    faults: list[tuple[BadRow, BadRowError]] = field(default_factory=list)
    stop: ReadError | None = None


class Run:
    def __init__(self, rows: Rows) -> None:
        self.rows, self.job = rows, rows.job
        self.position = 0
        self.wrote_at = 0.0
        self.last = Batch()

    def step(self) -> bool:
        """Do a little. False once the file has ended, or the import has. Raises ReadError."""
        if self.last.stop:
            raise self.last.stop
        self.job.refresh_from_db()
        self.last = Batch()
        if self.job.state != Import.State.RUNNING:
            return False
        if behind := self.job.rows_read - self.position:
            passed = sum(1 for _ in islice(self.rows.reader.records, min(behind, BATCH_ROWS)))
            self.position += passed
            return passed > 0
        self.last = batch = self._read()
        if batch.rows:
            breathe(time.monotonic() - self.wrote_at)
            self._store(batch)
            self.position += batch.rows
            self.wrote_at = time.monotonic()
        return bool(batch.rows or batch.stop)

    def _read(self) -> Batch:
        batch, characters = Batch(), 0
        try:
            for record in self.rows.reader.records:
                batch.rows += 1
                # By the file alone, so that two workers cut it into the same batches.
                characters += len(repr(record.cells))
                batch.share_read = self.rows.reader.share_read(record)
                try:
                    if item := self.rows.read(record):
                        batch.items.append(item)
                except BadRowError as error:
                    row = BadRow(job=self.job, number=record.number, cause=error.cause(gettext))
                    row.reference = self.rows.reference(record)
                    batch.faults.append((row, error))
                if batch.rows == BATCH_ROWS or characters > BATCH_CHARACTERS:
                    break
        except ReadError as error:
            batch.stop = error  # the rows before it still go in
        return batch

    @transaction.atomic
    def _store(self, batch: Batch) -> None:
        job = Import.objects.filter(pk=self.job.pk)
        # Nothing is stored if the import was cancelled, or another worker took these rows first.
        if not job.filter(state=Import.State.RUNNING, rows_read=self.position).update(
            rows_read=self.position + batch.rows,
            share_read=batch.share_read,
            attempts=0,
            updated_at=timezone.now(),
        ):
            return
        outcomes = Counter(self._store_items(batch.items))
        counts = {name: outcomes[name] for name in ("created", "edited", "unchanged")}
        counts["bad"] = len(batch.faults)
        counts["skipped"] = batch.rows - sum(counts.values())
        BadRow.objects.bulk_create(row for row, _ in batch.faults)
        job.update(**{name: F(name) + count for name, count in counts.items()})

    def _store_items(self, items: Sequence[Item]) -> Sequence[str]:
        rows = [(item.id, item.text) for item in items]
        erased = erased_among(rows) | aliases_among(rows)
        items = [item for item in items if (item.id, item.text) not in erased]
        if self.rows.are_posts:
            posts = cast(Sequence[Incoming], items)
            return receive(cast(Source, self.job.source), posts, is_imported=True)
        return store_imported(cast(Sequence[ImportedLabel], items), since=self.job.created_at)
