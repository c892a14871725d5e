"""Roles on separate machines: each has a data folder of its own here."""

import json
import os
from contextlib import ExitStack

import psycopg
import pytest
import redis
from django.core.files.storage import default_storage
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from benchmarks.services import Redis, new_database
from moderation.management import peers
from moderation.management.migrating import migrate
from tests.site import Site, children, wait_for


@pytest.mark.postgresql
def test_machines_start_together_outlive_their_connections_and_refuse_a_stranger(tmp_path):
    with ExitStack() as stack:
        broker = stack.enter_context(Redis())
        shared = {
            "DATABASE_URL": new_database(os.environ["DATABASE_URL"]),
            "REDIS_URL": broker.url,
            "HAKEM_SECRET_KEY": "shared " * 9,
            "HAKEM_STORAGE_OPTIONS": json.dumps({"location": str(tmp_path / "files")}),
        }

        def machine(name, **own):
            (tmp_path / name).mkdir()
            return Site(tmp_path / name, **shared | own)

        web, gpu = machine("web"), machine("gpu")
        for each, roles in ((web, ["web", "beat"]), (gpu, ["scoring", "beat"])):
            each.start("--web-workers=1", "--only", *roles)
            stack.push(each)
        assert "/setup/" in web.greeting()
        assert gpu.greeting().startswith("Hakem is running scoring, beat")
        started = children(gpu.process)
        web.key = gpu.run("add_source", "forum").stdout.strip()
        assert web.score("1", "good morning")["verdict"] == "none"

        # As when each server restarts.
        broker.stop()
        with psycopg.connect(shared["DATABASE_URL"]) as database:
            database.execute(
                "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid != pg_backend_pid()"
            )
        web.api("posts/", {"id": "2", "text": "good evening"})
        broker.start()
        assert wait_for(lambda: web.api("posts/2/")["prediction"])["verdict"] == "none"
        assert children(gpu.process) == started
        # Two beats have been ticking for a worker that nobody runs.
        with redis.from_url(broker.url) as client:
            assert wait_for(lambda: client.llen("webhooks")) <= 4

        elsewhere = json.dumps({"location": str(tmp_path / "elsewhere")})
        stranger = machine("stranger", HAKEM_SECRET_KEY="", HAKEM_STORAGE_OPTIONS=elsewhere)
        refusal = stranger.run("up", "--only", "files", check=False).stderr
        assert "same HAKEM_SECRET_KEY" in refusal
        assert "same HAKEM_STORAGE" in refusal
        assert "release" not in refusal


@pytest.mark.postgresql
def test_a_release_with_another_starter_waits_until_the_site_has_stopped(db, monkeypatch):
    monkeypatch.setitem(connection.settings_dict["OPTIONS"], "application_name", "")
    running = peers.join_peers()
    monkeypatch.setattr(peers, "checksum", lambda folder: "another")
    # A transaction, as around this test, keeps its first view of who is connected.
    connection.cursor().execute("SELECT pg_stat_clear_snapshot()")
    try:
        with pytest.raises(CommandError, match="another release or starter"):
            call_command("list_keys")
    finally:
        running.close()
        default_storage.delete(peers.MARK)


def test_an_older_release_leaves_a_newer_database_alone(db):
    MigrationRecorder(connection).record_applied("moderation", "9999_later")
    with pytest.raises(CommandError, match=r"newer release .*moderation\.9999_later"):
        migrate()


def test_roles_apart_need_both_servers_or_neither(settings):
    is_shared = connection.vendor == "postgresql"
    settings.CELERY_BROKER_URL = "filesystem://localhost" if is_shared else "redis://127.0.0.1"
    with pytest.raises(CommandError, match="both DATABASE_URL and REDIS_URL"):
        call_command("up", "--only", "scoring")


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
def test_listening_beyond_loopback_needs_the_sites_address(host):
    with pytest.raises(CommandError, match="set HAKEM_URL"):
        call_command("up", "--host", host)
