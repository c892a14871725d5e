from datetime import timedelta

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import OperationalError

from moderation.imports import background, run, uploads
from moderation.models import BadRow, Import, Post
from moderation.tasks import import_files, sweep_uploads
from tests.helpers import store_scores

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


def test_a_busy_database_loses_no_row(start, monkeypatch):
    def refuse(*_):
        raise OperationalError("database is locked")

    job = start(SIX)
    with monkeypatch.context() as busy, pytest.raises(OperationalError):
        busy.setattr(run, "receive", refuse)
        import_files()
    assert finish(job) == ("done", 5, 0, 1)


def test_a_file_that_keeps_killing_the_worker_is_given_up(start, files):
    job = start(SIX)
    Import.objects.update(attempts=background.MAX_ATTEMPTS)
    assert (finish(job), files()) == (("failed", 0, 0, 0), [])


def test_posts_wait_for_the_scorer_and_labels_do_not(start, monkeypatch):
    monkeypatch.setattr(background, "MOST_UNSCORED", 2)
    posts, labels = start(SIX), start("text,verdict\na,none", "labels")
    assert (finish(posts), finish(labels)) == (("running", 3, 0, 1), ("done", 1, 0, 0))
    store_scores(0.1, 0.1, 0.1)
    assert finish(posts) == ("done", 5, 0, 1)


def test_a_stopped_import_can_be_run_again(admin, start, files):
    job = start(SIX)
    import_files()
    admin.post(f"/imports/{job.pk}/cancellation/")
    assert (finish(job), files()) == (("cancelled", 1, 0, 1), [])
    assert finish(start(SIX)) == ("done", 4, 1, 1)


def test_erasure_discards_every_upload(start, upload, files):
    job = start(SIX)
    upload(SIX)
    default_storage.save("imports/stray", ContentFile(b"a"))
    import_files()
    assert uploads.discard_uploads() == 2
    assert (finish(job), files()) == (("cancelled", 1, 0, 1), [])


def test_the_sweep_takes_only_abandoned_uploads(start, upload, files, monkeypatch):
    job = start(SIX)
    upload(SIX)
    default_storage.save("imports/stray", ContentFile(b"a"))
    sweep_uploads()
    assert len(files()) == 3
    monkeypatch.setattr(uploads, "ABANDONED_AFTER", timedelta(0))
    sweep_uploads()
    assert (len(files()), list(Import.objects.all())) == (1, [job])
