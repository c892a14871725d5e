import errno
from datetime import timedelta
from unittest.mock import Mock

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import OperationalError
from django.db.transaction import TransactionManagementError

from moderation.imports import background, run, uploads
from moderation.models import BadRow, Import, Post
from moderation.scoring.leases import lease_batch
from moderation.tasks import import_files, sweep_files

SIX = "id,text,language\n1,a,en\n2,,en\n3,c,en\n4,d,en\n5,e,en\n6,f,en"


@pytest.fixture(autouse=True)
def two_rows_a_slice(monkeypatch):
    monkeypatch.setattr(run, "BATCH_ROWS", 2)
    monkeypatch.setattr(background, "SLICE_SECONDS", 0)


def finish(job):
    for _ in range(12):
        import_files()
    job.refresh_from_db()
    return job.state, job.created, job.unchanged, job.bad


def test_a_slice_is_bounded_and_the_upload_goes_at_the_end(start, files):
    job = start(SIX)
    import_files()
    assert (Post.objects.count(), len(files())) == (1, 1)
    assert finish(job) == ("done", 5, 0, 1)
    assert (files(), background._runs) == ([], {})


def test_another_worker_takes_over_without_counting_a_row_twice(start):
    job = start(SIX)
    import_files()
    background._runs.clear()
    assert finish(job) == ("done", 5, 0, 1)
    assert BadRow.objects.count() == 1


def test_a_worker_that_was_overtaken_stores_nothing(start):
    job = start(SIX)
    slow, quick = background._open(job), background._open(Import.objects.get())
    batch = slow._read()
    quick.step()
    slow._store(batch)
    assert finish(job) == ("done", 5, 0, 1)


def behind_a_full_disk():
    error = TransactionManagementError("An error occurred in the current transaction.")
    error.__context__ = OSError(errno.ENOSPC, "No space left on device")
    return error


@pytest.mark.parametrize("error", [OperationalError("database is locked"), behind_a_full_disk()])
def test_an_outage_loses_no_row_however_long_it_lasts(start, monkeypatch, error):
    job = start(SIX)
    with monkeypatch.context() as outage:
        outage.setattr(run, "receive", Mock(side_effect=error))
        for _ in range(background.MAX_ATTEMPTS + 1):
            with pytest.raises(type(error)):
                import_files()
    assert finish(job) == ("done", 5, 0, 1)


def test_a_file_that_keeps_killing_the_worker_is_given_up(start, files):
    job = start(SIX)
    Import.objects.update(attempts=background.MAX_ATTEMPTS)
    assert (finish(job), files()) == (("failed", 0, 0, 0), [])


def test_a_live_post_is_scored_before_an_import_and_apart_from_it(start, forum):
    assert finish(start(SIX)) == ("done", 5, 0, 1)
    forum.send({"id": "live", "text": "just now"})
    assert [each.text for each in lease_batch()] == ["just now"]
    assert len(lease_batch()) == 5


def test_a_stopped_import_can_be_run_again(admin, start, files):
    job = start(SIX)
    import_files()
    admin.post(f"/imports/{job.pk}/cancellation/")
    assert (finish(job), files()) == (("cancelled", 1, 0, 1), [])
    assert finish(start(SIX)) == ("done", 4, 1, 1)


def test_erasure_discards_the_previews_that_may_hold_the_text(start, upload, files, monkeypatch):
    job = start("text\na\nb")
    upload("text\nb")
    upload("text\nc\nd")
    uploads.discard_previews({"b"})
    assert len(files()) == 2
    monkeypatch.setattr(uploads, "MOST_ROWS_SEARCHED", 1)
    uploads.discard_previews({"z"})
    assert list(Import.objects.all()) == [job]


def test_the_sweep_takes_only_abandoned_uploads(start, upload, files, monkeypatch):
    job = start(SIX)
    upload(SIX)
    default_storage.save("imports/stray", ContentFile(b"a"))
    sweep_files()
    assert len(files()) == 3
    monkeypatch.setattr(uploads, "ABANDONED_AFTER", timedelta(0))
    sweep_files()
    assert (len(files()), list(Import.objects.all())) == (1, [job])
