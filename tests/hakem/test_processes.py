import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from kombu import Connection

from hakem.broker import FolderTransport
from tests.site import Site, children, wait_for


def is_running(pid):
    status = Path(f"/proc/{pid}/status")
    try:
        return "zombie" not in status.read_text()
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_up_restarts_a_dead_worker_and_its_children_die_with_it(tmp_path):
    with Site(tmp_path) as site:
        assert "Try --port" in site.run("up", "--port", site.port, check=False).stderr
        site.score("1", "good morning")
        [worker] = [pid for pid, line in children(site.process).items() if "scoring" in line]
        os.kill(worker, signal.SIGKILL)
        assert site.score("2", "good evening")["verdict"] == "none"
        running = children(site.process)
        assert len(running) == 7
        site.process.kill()
        wait_for(lambda: not any(map(is_running, running)), 40)


def test_scripts_in_the_working_folder_are_never_run(tmp_path):
    for name in ("annotations", "inference", "moderation", "regex", "onnxruntime", "httpx2"):
        (tmp_path / f"{name}.py").write_text("raise SystemExit('a script of my own')")
    with Site(tmp_path) as site:
        assert site.score("1", "good morning")["verdict"] == "none"


def test_the_web_process_never_imports_torch():
    script = "import sys, hakem.wsgi; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "False"


def test_onnx_runtime_is_told_to_send_no_telemetry_before_it_loads():
    script = (
        "import os, sys, inference; print(os.environ[sys.argv[1]], 'onnxruntime' in sys.modules)"
    )
    name = "ORT_DISABLE_TELEMETRY"
    output = subprocess.check_output(
        [sys.executable, "-c", script, name], env=os.environ | {name: "0"}
    )
    assert output.split() == [b"1", b"False"]


def test_a_frozen_redis_does_not_hold_the_sender():
    script = "import hakem.wsgi, moderation.tasks as tasks; tasks.wake_scorer()"
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env = os.environ | {"REDIS_URL": f"redis://127.0.0.1:{silent.getsockname()[1]}/0"}
        done = subprocess.run(
            [sys.executable, "-c", script], env=env, capture_output=True, timeout=60, check=True
        )
    assert b"scoring waits for the next sweep" in done.stderr


def test_the_folder_broker_delivers_each_message_once(tmp_path):
    folders = dict.fromkeys(("data_folder_in", "data_folder_out", "control_folder"), str(tmp_path))

    options = folders | {"polling_interval": 0.01}
    # kombu notes a binding before it writes it, so another thread's first message could be dropped.
    with Connection(transport=FolderTransport, transport_options=options) as connection:
        connection.SimpleQueue("jobs")

    def exchange(worker):
        with Connection(transport=FolderTransport, transport_options=options) as connection:
            queue, received = connection.SimpleQueue("jobs", no_ack=True), []
            for number in range(100):
                queue.put(worker * 100 + number)
                received.append(queue.get(timeout=10).payload)
            return received

    with ThreadPoolExecutor(4) as pool:
        assert sorted(n for own in pool.map(exchange, range(4)) for n in own) == list(range(400))
