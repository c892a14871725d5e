"""What import_posts and import_labels share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError
from tqdm import tqdm

from annotations.reading.errors import ReadError, printable
from annotations.reading.flags import add_reading_flags, options_from_flags, with_hint
from annotations.rows import open_file
from moderation.imports.bad_rows import bad_row_lines
from moderation.imports.jobs import end_import, start_import
from moderation.imports.rows import Rows
from moderation.imports.run import Run
from moderation.management.base import SiteCommand
from moderation.models import Import

FAULTS_SHOWN = 20


class ImportCommand(SiteCommand):
    requires_system_checks = ()  # they import every page, which takes a second

    def add_file_arguments(self, parser: ArgumentParser, *, labels: bool) -> None:
        parser.add_argument("file", type=Path, help="CSV, TSV, xlsx, JSON or JSON Lines, or gzip")
        parser.add_argument("--bad-rows", type=Path, metavar="FILE", help="list them in this CSV")
        add_reading_flags(parser, labels=labels)

    def prepare(self, job: Import, flags: dict[str, Any]) -> None:
        """Called once the file is known to be readable, so that a refusal leaves nothing behind."""

    def run_import(self, job: Import, flags: dict[str, Any]) -> None:
        path, options = flags["file"], options_from_flags(flags)
        job.name = printable(path.name)[:255]
        with open_file(path) as file:
            rows = Rows(job, file, options)
            rows.require_plain()
            self.prepare(job, flags)
            job.save()
            start_import(job, options)
            try:
                self._work(Run(rows))
                end_import(job, Import.State.DONE)
            except ReadError as error:
                end_import(job, Import.State.FAILED, str(error))
                raise
            finally:
                end_import(job, Import.State.CANCELLED)  # if it was interrupted
                job.refresh_from_db()
                self._report(job, flags["bad_rows"])
        if job.state != Import.State.DONE:
            raise CommandError("The import was cancelled.")
        if job.bad and job.bad + job.skipped == job.rows_read:
            raise CommandError("No row could be imported.")

    def _work(self, run: Run) -> None:
        shown = 0
        with tqdm(total=1, bar_format="{l_bar}{bar}| {elapsed}", disable=None, leave=False) as bar:
            while run.step():
                for row, error in run.last.faults[: FAULTS_SHOWN - shown]:
                    bar.clear()
                    self.stderr.write(f"Row {row.number}: {with_hint(error)}")
                    shown += 1
                bar.set_description(f"{run.position:,} rows", refresh=False)
                bar.update(max(0, run.last.share_read - bar.n))

    def _report(self, job: Import, bad_rows: Path | None) -> None:
        self.stdout.write(
            f"{job.kind.capitalize()}: {job.created:,} new, {job.edited:,} changed,"
            f" {job.unchanged:,} already here, {job.skipped:,} skipped, {job.bad:,} bad."
        )
        if bad_rows:
            with bad_rows.open("wb") as file:
                file.writelines(bad_row_lines(job))
        elif job.bad > FAULTS_SHOWN:
            self.stderr.write("The Imports page lists every bad row, and so does --bad-rows FILE.")
