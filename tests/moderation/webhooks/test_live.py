"""A real site's worker, and receivers that verify its calls with the standardwebhooks package."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import INSULT, PASSWORD
from tests.receiver import Receiver, drip
from tests.site import COMMAND, Site, children, wait_for

MANUAL = (Path(__file__).parents[3] / "docs" / "webhooks.md").read_text()

pytestmark = pytest.mark.services


def example(words):
    [code] = [code for code in re.findall(r"```\w+\n(.*?)```", MANUAL, re.DOTALL) if words in code]
    return code


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"))
    site.options["env"]["HAKEM_WEBHOOK_NETWORKS"] = "127.0.0.1"
    with site:
        site.run("add_user", "first", "--role", "moderator", "--password-stdin", stdin=PASSWORD)
        site.token = site.run("add_token", "first").stdout.strip()
        site.options["env"] |= {"HAKEM_URL": site.url, "KEY": site.key}
        yield site


@pytest.fixture
def site(running):
    yield running
    running.sql("UPDATE moderation_endpoint SET state = 'paused'")


def connect(site, receiver, *options):
    receiver.secret = site.run("add_webhook", "forum", receiver.url, *options).stdout.strip()


def decide(site, post_id):
    site.score(post_id, f"you idiot {post_id}", language="en")
    review = site.api("reviews/", {}, site.token)
    site.api(f"reviews/{review['id']}/decision/", INSULT, site.token)


def shell(site, script):
    hakem = f'hakem() {{ {" ".join(COMMAND)} "$@"; }}\n'
    return subprocess.check_output(["bash", "-ec", hakem + script], **site.options)


def test_the_manuals_examples_work(site):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    env = site.options["env"]
    env |= {"PORT": str(port), "RECEIVER_URL": f"http://127.0.0.1:{port}/"}
    env["HAKEM_WEBHOOK_SECRET"] = shell(
        site, example("add_webhook") + "printenv HAKEM_WEBHOOK_SECRET"
    ).strip()
    output = site.folder / "heard"
    with output.open("w") as heard:
        receiver = subprocess.Popen(
            [sys.executable, "-c", example("receiver.py")], stdout=heard, **site.options
        )
    try:
        decide(site, "1")
        assert wait_for(output.read_text) == "1 hide\n"
    finally:
        receiver.kill()
        receiver.wait()

    poll = [sys.executable, "-c", example("poll.py")]
    assert subprocess.check_output(poll, **site.options).endswith("1 hide\n")
    assert subprocess.check_output(poll, **site.options) == ""
    shown, real = json.loads(example('"timestamp"')), site.api("events/")["events"][-1]
    assert (shown.keys(), shown["data"].keys()) == (real.keys(), real["data"].keys())
    assert json.loads(shell(site, example("/reports/"))) == {"id": "1", "reports": 1}
    shell(site, example("/withdrawals/"))
    assert site.api("posts/1/")["state"] == "withdrawn"


def test_a_slow_receiver_delays_neither_scoring_nor_another_receiver(site):
    with Receiver(drip) as slow, Receiver() as quick:
        for receiver in (slow, quick):
            connect(site, receiver, "--events", "post.scored", "post.decided")
        decide(site, "slow")
        wait_for(lambda: slow.calls)
        decide(site, "next")
        wait_for(lambda: len(quick.calls) == 4)
        assert len(slow.calls) == 1
        assert [event["type"] for event in quick.events].count("post.decided") == 2


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_an_event_outlives_a_503_and_a_worker_killed_in_the_middle_of_a_call(site):
    with Receiver(503) as receiver:
        connect(site, receiver)
        decide(site, "killed")
        wait_for(
            lambda: site.sql(
                "SELECT 1 FROM moderation_delivery WHERE CAST(attempts AS text) LIKE '%: 503%'"
            )
        )
        receiver.answer = drip
        wait_for(lambda: len(receiver.calls) == 2)
        [worker] = [pid for pid, line in children(site.process).items() if "hakem webhooks" in line]
        os.kill(worker, signal.SIGKILL)
        receiver.answer = 200
        site.sql("UPDATE moderation_endpoint SET leased_until = created_at")
        wait_for(lambda: len(receiver.calls) == 3)
        assert receiver.events == receiver.events[:1] * 3
        assert len({*receiver.ids}) == 1
