"""Real sites, through the real commands."""

import sqlite3
import stat
import subprocess
from contextlib import closing
from zipfile import ZipFile

import psycopg
import pytest
from django.conf import settings
from django.core.management import CommandError, call_command

from benchmarks.site import HAKEM, Site
from tests.stored import BACKUP, RELEASES, inside, record_of, unpack

RELEASE = RELEASES[-1]
EVENT = "INSERT INTO moderation_event (kind, details, created_at) VALUES ('x', '{}', '2027-01-01')"


@pytest.fixture
def stored(tmp_path):
    unpack(RELEASE, tmp_path / "stored")
    return Site(tmp_path / "stored")


def sql(site, statement):
    url = site.env["DATABASE_URL"]
    database = psycopg.connect(url) if url else sqlite3.connect(site.data / "hakem.sqlite3")
    with closing(database):
        cursor = database.execute(statement)
        rows = cursor.fetchall() if cursor.description else []
        database.commit()
    return rows


def refusal(site, *arguments):
    done = subprocess.run([*HAKEM, *arguments], env=site.env, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False), done.stderr
    return done.stderr


def contents(site):
    return inside(site, "tests.stored.contents")


def back_up_during_writes(site, path):
    return inside(site, "tests.hakem.backups.busy", path, record_of(RELEASE)["source_key"])


def rewritten(path, entry, change):
    """The stored backup with one entry changed, and its checksums in order."""
    with ZipFile(RELEASE / BACKUP) as old, ZipFile(path, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(old.read(name)) if name == entry else old.read(name))
    return path


def assert_log_is_guarded(site):
    with pytest.raises((sqlite3.IntegrityError, psycopg.IntegrityError), match="append-only"):
        sql(site, "DELETE FROM moderation_event")


def test_a_backup_made_during_writes_restores_one_moment(stored, tmp_path):
    before = back_up_during_writes(stored, file := tmp_path / "site.zip")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600

    site = Site(tmp_path / "new")
    site.run("restore", file)
    assert_log_is_guarded(site)
    after = contents(site)
    rows, old = after["rows"], before["rows"]
    assert old["sessions.Session"]
    assert rows.pop("sessions.Session") == {}
    added = rows["moderation.Event"].pop(max(rows["moderation.Event"], key=int))
    assert added["kind"] == "site.restored"
    assert rows.pop("moderation.Feed")["1"]["length"] > old["moderation.Feed"]["1"]["length"]
    del old["sessions.Session"], old["moderation.Feed"]
    assert after == before
    assert stat.S_IMODE((site.data / "secret_key").stat().st_mode) == 0o600


def test_a_site_moves_to_postgresql_and_back_with_nothing_lost(stored, postgres, tmp_path):
    sql(stored, "UPDATE sqlite_sequence SET seq = 5000000000 WHERE name = 'moderation_event'")
    sql(stored, "UPDATE annotations_storedlabel SET predicted = 'null' WHERE id = 1")
    before = contents(stored)
    stored.run("backup", tmp_path / "sqlite.zip")

    moved = Site(stored.data, DATABASE_URL=postgres())
    moved.run("list_keys")  # its tables and defaults are no data
    moved.run("restore", tmp_path / "sqlite.zip", "--move")
    assert_log_is_guarded(moved)
    assert back_up_during_writes(moved, tmp_path / "postgresql.zip") == before
    assert sql(moved, f"{EVENT} RETURNING id")[0][0] > 5_000_000_000
    with pytest.raises(psycopg.errors.ForeignKeyViolation):
        sql(moved, "DELETE FROM moderation_post")

    back = Site(tmp_path / "back")
    back.run("restore", tmp_path / "postgresql.zip", "--move")
    assert contents(back) == before
    assert sql(back, f"{EVENT} RETURNING id") == [(5_000_000_001,)]
    # As stored, since SQLite compares times and UUIDs as text, and Python has only one null.
    for query in (
        "SELECT uid, created_at FROM moderation_outbox ORDER BY id",
        "SELECT created_at, edited_at FROM moderation_post WHERE external_id = 'edited'",
        "SELECT predicted = 'null' FROM annotations_storedlabel ORDER BY id",
        "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql > '' ORDER BY name",
    ):
        assert sql(back, query) == sql(stored, query)


def test_a_nul_stops_a_move_to_postgresql_until_it_may_be_replaced(stored, postgres, tmp_path):
    sql(stored, "UPDATE moderation_revision SET text = 'a' || char(0) || 'b' WHERE id = 2")
    sql(stored, r"""UPDATE moderation_user SET alerts = '["\u0000", "\\u0000"]' WHERE id = 1""")
    stored.run("backup", file := tmp_path / "site.zip")
    site = Site(tmp_path / "new", DATABASE_URL=postgres())
    assert "--replace-nuls" in refusal(site, "restore", file)
    assert sql(site, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == []
    site.run("restore", file, "--replace-nuls")
    assert sql(site, "SELECT text FROM moderation_revision WHERE id = 2") == [("a\ufffdb",)]
    assert sql(site, "SELECT alerts FROM moderation_user WHERE id = 1") == [
        (["\ufffd", r"\u0000"],)
    ]


def test_an_older_schema_is_backed_up_as_it_is_and_migrated_on_restoring(stored, tmp_path):
    has_name = "SELECT count(*) FROM pragma_table_info('django_content_type') WHERE name = 'name'"
    stored.run("migrate", "contenttypes", "0001")
    stored.run("backup", file := tmp_path / "old.zip")
    site = Site(tmp_path / "new")
    site.run("restore", file)
    assert (sql(stored, has_name), sql(site, has_name)) == ([(1,)], [(0,)])
    kinds = "SELECT id, app_label, model FROM django_content_type"
    assert set(sql(site, kinds)) >= set(sql(stored, kinds))


def test_a_restore_that_is_refused_or_fails_late_changes_nothing(tmp_path):
    site = Site(tmp_path / "site")
    site.run("list_keys")

    def state():
        rows = sql(site, "SELECT * FROM moderation_event"), sql(site, "SELECT * FROM sqlite_schema")
        return rows, (site.data / "secret_key").read_text(), list(site.data.glob("files/*/*"))

    before = state()
    with closing(sqlite3.connect(site.data / "hakem.sqlite3")) as worker:
        worker.execute("SELECT 1 FROM moderation_post").fetchall()
        assert "Stop the site" in refusal(site, "restore", RELEASE / BACKUP)
    orphans = rewritten(tmp_path / "a.zip", "tables/moderation_post.jsonl", lambda rows: b"")
    assert "foreign key" in refusal(site, "restore", orphans)
    assert state() == before


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        (b'"format": 1', b'"format": 2', "newer Hakem"),
        (b'"migrations": [', b'"migrations": ["moderation.9999_new",', "newer Hakem"),
        (b'"external_id"', b'"other_id"', "not those of any release"),
        (b'"files": [', b'"files": ["absent",', "damaged"),
        (b"", b"", "HAKEM_SECRET_KEY is not"),
    ],
)
def test_a_backup_that_does_not_fit_is_refused(db, tmp_path, monkeypatch, old, new, why):
    monkeypatch.setenv("HAKEM_SECRET_KEY", settings.SECRET_KEY)
    file = rewritten(tmp_path / "a.zip", "manifest.json", lambda text: text.replace(old, new))
    with pytest.raises(CommandError, match=why):
        call_command("restore", file)


def test_a_site_that_has_data_is_refused(forum):
    with pytest.raises(CommandError, match="already has data"):
        call_command("restore", RELEASE / BACKUP)
