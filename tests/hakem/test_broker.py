import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock
from uuid import uuid4

import pytest
from kombu import Connection

from hakem.broker import FolderTransport, RedisTransport
from moderation import tasks
from moderation.waking import wake


def folder_broker(folder):
    folders = dict.fromkeys(("data_folder_in", "data_folder_out", "control_folder"), str(folder))
    options = folders | {"polling_interval": 0.01}
    return Connection(transport=FolderTransport, transport_options=options)


@pytest.fixture(params=["folder", "redis"])
def broker(request, tmp_path):
    if request.param == "folder":
        return folder_broker(tmp_path)
    if not os.environ["REDIS_URL"]:
        pytest.skip("It needs Redis.")
    return Connection(os.environ["REDIS_URL"], transport=RedisTransport)


def python(script, **env):
    command = [sys.executable, "-c", script]
    return subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=True)


def test_wake_ups_do_not_pile_up_while_a_worker_is_away(broker):
    with broker, broker.SimpleQueue(uuid4().hex, no_ack=True) as queue:
        for task, arguments in [("score", []), ("deliver", [1]), ("deliver", [2])] * 50:
            queue.put(arguments, headers={"task": task, "id": uuid4().hex})
        assert queue.qsize() == 3
        assert sorted(queue.get_nowait().payload for _ in range(3)) == [[], [1], [2]]
        queue.put([], headers={"task": "score"})
        assert queue.qsize() == 1


def test_the_folder_broker_delivers_each_message_once(tmp_path):
    # kombu notes a binding before it writes it, so another thread's first message could be dropped.
    with folder_broker(tmp_path) as connection:
        connection.SimpleQueue("jobs")
    (tmp_path / "cut-short-by-a-power-cut.jobs.msg").touch()

    def exchange(worker):
        with folder_broker(tmp_path) as connection:
            queue, received = connection.SimpleQueue("jobs", no_ack=True), []
            for number in range(100):
                queue.put(worker * 100 + number)
                received.append(queue.get(timeout=10).payload)
            return received

    with ThreadPoolExecutor(4) as pool:
        assert sorted(n for own in pool.map(exchange, range(4)) for n in own) == list(range(400))


def test_a_frozen_redis_does_not_hold_the_sender():
    script = (
        "import django; django.setup(); from moderation.waking import is_broker_up, wake_scorer;"
        "wake_scorer(); wake_scorer(); print(is_broker_up())"
    )
    with socket.create_server(("127.0.0.1", 0)) as silent:
        done = python(
            f"import hakem; {script}", REDIS_URL=f"redis://127.0.0.1:{silent.getsockname()[1]}/0"
        )
    assert done.stderr.count("work waits for the next sweep") == 1
    assert done.stdout == "False\n"


def test_a_rediss_url_means_tls_with_a_checked_certificate():
    script = "from hakem.celery import app; print(app.connection_for_write().ssl)"
    assert (
        python(script, REDIS_URL="rediss://127.0.0.1/0").stdout == "{'ssl_cert_reqs': 'required'}\n"
    )


@pytest.mark.parametrize(("task", "queue"), [("score", "scoring"), ("build_exports", "files")])
def test_a_wake_up_goes_to_its_worker_and_is_the_same_as_a_tick(monkeypatch, task, queue):
    monkeypatch.setattr("moderation.waking._quiet_until", 0)
    monkeypatch.setattr("kombu.Producer.publish", publish := Mock())
    wake(task)
    getattr(tasks, task).delay()
    own, tick = [
        (call.args, call.kwargs["headers"]["task"], call.kwargs["routing_key"])
        for call in publish.call_args_list
    ]
    assert own == tick and own[-1] == queue
