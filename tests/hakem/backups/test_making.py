from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.apps import apps
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from hakem.backups import making
from hakem.backups.archive import BackupError, Manifest, Table, open_checked, read_rows
from hakem.backups.making import back_up
from hakem.backups.resuming import resume
from moderation.imports.jobs import accept_upload, end_import
from moderation.models import Import, User
from moderation.webhooks.publishing import publish_due
from tests.helpers import INSULT, NONE


@pytest.fixture
def upload(real_commits):
    user = User.objects.create(username="admin", role="admin")
    job = accept_upload(SimpleUploadedFile("a.csv", b"text\nhello"), "posts", by=user)
    yield job
    default_storage.delete(job.upload.name)


def rows_in(manifest, name):
    return next(table.rows for table in manifest.tables if table.name == name)


def test_a_file_that_goes_after_the_snapshot_makes_it_start_again(upload, tmp_path, monkeypatch):
    def cancel():
        end_import(upload, Import.State.CANCELLED)
        connection.close()

    def pack_late(archive, pack=making.pack_files):
        with ThreadPoolExecutor(1) as other:
            other.submit(cancel).result()
        return pack(archive)

    monkeypatch.setattr(making, "pack_files", pack_late)
    manifest, lost = back_up(tmp_path / "site.zip", lambda rows: None)
    assert (rows_in(manifest, "moderation_import"), lost) == (0, set())
    assert [path.name for path in tmp_path.iterdir()] == ["site.zip"]


def test_a_file_that_the_site_has_lost_is_named_and_stops_no_backup(upload, tmp_path):
    default_storage.delete(upload.upload.name)
    manifest, lost = back_up(tmp_path / "site.zip", lambda rows: None)
    assert (rows_in(manifest, "moderation_import"), lost) == (1, {upload.upload.name})


def test_a_backup_that_fails_leaves_no_file_and_replaces_none(upload, tmp_path):
    def fill_the_disk(rows):
        assert not (tmp_path / "site.zip").exists()
        raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        back_up(tmp_path / "site.zip", fill_the_disk)
    assert list(tmp_path.iterdir()) == []
    (old := tmp_path / "old.zip").write_text("kept")
    for path, why in ((old, "exists"), (Path(default_storage.path("a.zip")), "itself")):
        with pytest.raises(BackupError, match=why):
            back_up(path, fill_the_disk)
    assert old.read_text() == "kept"


def test_any_damage_is_refused_or_leaves_the_contents_as_they_were(tmp_path):
    manifest = Manifest("0.1.0", "", [], [Table("t", ["id", "text"], 1, 1)], ["a"])
    entries = {"manifest.json": manifest.to_json(), "secret_key": "key", "files/a": "file"}
    entries["tables/t.jsonl"] = '[1,"çay"]\n'
    with ZipFile(path := tmp_path / "site.zip", "w", ZIP_DEFLATED) as archive:
        for name, text in entries.items():
            archive.writestr(name, text)
    good = path.read_bytes()

    def read(data):
        path.write_bytes(data)
        try:
            with open_checked(path) as (archive, found):
                rows = list(read_rows(archive, found.tables[0]))
                return found, rows, archive.read("secret_key"), archive.read("files/a")
        except BackupError:
            return None

    whole = (manifest, [[1, "çay"]], b"key", b"file")
    assert read(good) == whole
    for at, byte in enumerate(good):
        assert read(good[:at]) is None
        for mask in (0x01, 0x06, 0xFF):
            assert read(good[:at] + bytes([byte ^ mask]) + good[at + 1 :]) in (None, whole)


def test_every_kind_of_column_has_a_form_that_both_databases_take():
    fields = (f for model in apps.get_models() for f in model._meta.concrete_fields)
    kinds = {field.get_internal_type().removesuffix("Field") for field in fields}
    plain = {"Boolean", "Char", "Date", "DateTime", "File", "Float", "JSON", "Slug", "Text", "UUID"}
    plain |= {"GenericIPAddress"}
    keys = {"Auto", "BigAuto", "ForeignKey", "OneToOne"}
    assert {kind for kind in kinds - plain - keys if not kind.endswith("Integer")} == set()


def test_a_platform_that_heard_more_than_the_backup_holds_misses_nothing_new(
    forum, first, boss, review
):
    decision = first.decide(review, INSULT).json()
    publish_due()
    heard = 1_000_000  # its cursor, and the post's sequence
    resume(Manifest("0.1.0", "", [], [], []))
    boss.audit(decision, "overturned", reason="It is harmless.", **NONE)
    page = forum.get(f"/api/v1/events/?cursor={heard}").json()
    (event,) = page["events"]
    assert event["data"]["action"] == "allow"
    assert heard < event["data"]["sequence"] <= page["cursor"] < 2**53
