import logging
import socket
from unittest.mock import Mock

import pytest
from django.db import DatabaseError, connection, transaction
from gunicorn.config import Config
from gunicorn.glogging import Logger
from gunicorn.http.errors import InvalidHeader, InvalidRequestLine
from gunicorn.workers.base import Worker

from hakem.logs import DiscreetFormatter, guard_web_server
from moderation import tasks
from moderation.models import User
from moderation.people.first_admin import setup_path

TEXT = "what the post said"
KEY = "hakem_" + "k" * 43
log = logging.getLogger(__name__)


@pytest.fixture
def written(monkeypatch):
    """What the site's own handler prints."""
    [handler] = [h for h in logging.root.handlers if isinstance(h.formatter, DiscreetFormatter)]
    monkeypatch.setattr(handler, "stream", Mock())
    return lambda: "".join(call.args[0] for call in handler.stream.write.call_args_list)


def fail(*arguments, **options):
    try:
        int(TEXT)
    except ValueError as error:
        raise RuntimeError(TEXT) from error


def test_a_failed_request_is_logged_by_place_and_kind_alone(db, client, monkeypatch, written):
    link = setup_path()
    monkeypatch.setattr("moderation.people.first_admin.is_valid", fail)
    client.raise_request_exception = False
    assert client.get(link).status_code == 500
    assert TEXT not in written() and link not in written()
    for kept in ("/setup/[hidden]", "ValueError", "RuntimeError", "in fail", "int(TEXT)"):
        assert kept in written()


def test_a_failed_task_quotes_no_text(monkeypatch, written):
    monkeypatch.setattr(tasks, "train_waiting", fail)
    tasks.train.apply()
    assert "moderation.tasks.train" in written() and "RuntimeError" in written()
    assert TEXT not in written()


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE moderation_user SET username = %s",
        "UPDATE moderation_user SET email = %s, role = NULL",
        "UPDATE moderation_user SET id = %s",
        "SELECT json_extract('{}', %s)",
    ],
)
def test_a_database_error_quotes_no_row(db, written, statement):
    User.objects.bulk_create([User(username="first"), User(username="second")])
    try:
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute(statement, [TEXT])
    except DatabaseError as error:
        log.exception("It failed: %s", error)
    assert "Error" in written() and TEXT not in written()


def test_a_fault_of_the_machine_is_still_explained(written):
    try:
        raise OSError(28, "No space left on device")
    except OSError:
        log.exception("It failed.")
    assert "No space left on device" in written()


@pytest.mark.parametrize(
    ("said", "logged"),
    [
        ("No redis://:p@ss@broker:6379/0.", "No redis://:[hidden]@broker:6379/0."),
        (f"Bearer {KEY} whsec_YWJj+/= end", "Bearer [hidden] [hidden] end"),
        ("GET /posts/?q=idiot&key=1 failed", "GET /posts/?[hidden] failed"),
        ("/password/MQ/c1-abc/", "/password/MQ/[hidden]/"),
        ("Is it up? See http://host:80/a.", "Is it up? See http://host:80/a."),
    ],
)
def test_secrets_are_hidden_in_any_line(written, said, logged):
    log.warning(said)
    assert written().endswith(f": {logged}\n")


def test_the_web_server_quotes_no_request(capsys):
    worker = Mock(log=Logger(Config()), cfg=Config())
    guard_web_server()
    for error in (InvalidRequestLine(f'{{"text": "{TEXT}"}}'), InvalidHeader(TEXT), KeyError(TEXT)):
        with socket.socket() as client:
            try:
                raise error
            except Exception:
                Worker.handle_error(worker, None, client, ("127.0.0.1", 1), error)
    logged = capsys.readouterr().err
    assert (logged.count("gunicorn.error"), TEXT in logged) == (3, False)
