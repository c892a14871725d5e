"""Names are resolved by a fake, and nothing is connected to but the tests' own receivers."""

import socket
import ssl
import subprocess
from ipaddress import ip_address, ip_network

import pytest

from moderation.models import Delivery, Endpoint, Source
from moderation.webhooks.addresses import is_permitted, permitted_addresses
from tests.events import work
from tests.receiver import Receiver

REFUSED = """
127.0.0.1 127.8.9.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.7.7 100.64.0.1 192.0.0.100
198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%1 fc00::1 fec0::1 ff0e::1
::ffff:127.0.0.1 ::ffff:100.64.0.1 ::127.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:7f00:1:: 2001::1
"""


@pytest.fixture
def try_out(admin):
    def run(receiver):
        admin.post(f"{receiver.page}test/")
        work()
        [attempt] = Delivery.objects.latest("id").attempts
        return attempt["status"] or attempt["fault"]

    return run


@pytest.fixture
def tls(tmp_path):
    """A server's and a client's context for a certificate of hooks.test."""
    pem = tmp_path / "hooks.pem"
    command = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=hooks.test"
    options = ["-addext", "subjectAltName=DNS:hooks.test", "-keyout", pem, "-out", pem]
    subprocess.run([*command.split(), *options], check=True, capture_output=True)
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.load_cert_chain(pem)
    return server, ssl.create_default_context(cafile=pem)


@pytest.mark.parametrize("address", REFUSED.split())
def test_an_address_that_is_not_public_is_refused(address):
    assert not is_permitted(ip_address(address))


@pytest.mark.parametrize("address", ["93.184.1.1", "2a00:1::1", "64:ff9b::93.184.1.1"])
def test_a_public_address_is_permitted(address):
    assert is_permitted(ip_address(address))


def test_the_setting_opens_only_the_networks_that_it_lists(settings, names):
    settings.WEBHOOK_NETWORKS = [ip_network("10.1.0.0/16")]
    names["hooks.test"] = ["10.2.0.1", "10.1.0.1", "::1"]
    assert permitted_addresses("hooks.test") == ["10.1.0.1"]


@pytest.mark.parametrize(
    ("url", "complaint"),
    [
        ("http://inside.test/", "127.0.0.1 is not a public address"),
        ("http://2130706433/", "127.0.0.1 is not a public address"),
        ("http://[::ffff:127.0.0.1]/", "is not a public address"),
        ("http://nowhere.test/", "cannot be found"),
        (f"http://{'a' * 70}.test/", "cannot be found"),
        ("http://me:secret@inside.test/", "username or password"),
        *[
            (url, "Enter a URL")
            for url in ("ftp://a.test/", "a.test", "http://", "http://a:99999/", "http://[::1/")
        ],
    ],
)
def test_the_form_says_what_is_wrong_with_a_url(admin, forum, names, url, complaint):
    names["inside.test"] = ["127.0.0.1"]
    form = {"source": Source.objects.get().pk, "url": url, "types": ["post.decided"]}
    assert complaint in admin.post("/webhooks/", form).text
    assert not Endpoint.objects.exists()


def test_the_address_is_checked_again_at_each_delivery(listen, names, settings, try_out):
    names["hooks.test"] = ["127.0.0.1"]
    receiver = listen(host="hooks.test")
    settings.WEBHOOK_NETWORKS = []
    assert try_out(receiver) == "private"
    del names["hooks.test"]
    assert (try_out(receiver), receiver.calls) == ("unresolved", [])


def test_the_address_that_was_checked_is_the_one_connected_to(listen, names, try_out, monkeypatch):
    names["hooks.test"] = ["127.0.0.1"]
    receiver, resolve = listen(host="hooks.test"), socket.getaddrinfo

    def resolve_once(*arguments, **options):
        found = resolve(*arguments, **options)
        names.clear()
        return found

    monkeypatch.setattr(socket, "getaddrinfo", resolve_once)
    assert try_out(receiver) == 204
    assert receiver.calls[0][1]["Host"] == f"hooks.test:{receiver.server_port}"


def test_the_next_address_is_tried_when_one_is_down(listen, names, settings, try_out):
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.0/8")]
    names["hooks.test"] = ["127.0.0.2"]
    receiver = listen(host="hooks.test")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.2", receiver.server_port))
        assert try_out(receiver) == "unreachable"
        names["hooks.test"].append("127.0.0.1")
        assert try_out(receiver) == 204


def test_a_proxy_in_the_environment_is_not_used(listen, try_out, monkeypatch):
    with Receiver() as proxy:
        for name in ("NO_PROXY", "no_proxy"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.server_port}")
        assert (try_out(listen()), proxy.calls) == (204, [])


def test_a_certificate_must_be_trusted_and_for_the_name(listen, names, try_out, tls, monkeypatch):
    server, client = tls
    names["hooks.test"] = names["other.test"] = ["127.0.0.1"]
    right, wrong = listen(host="hooks.test", tls=server), listen(host="other.test", tls=server)
    assert try_out(right) == "tls"
    monkeypatch.setattr("moderation.webhooks.sending.tls_context", lambda: client)
    assert (try_out(right), try_out(wrong)) == (204, "tls")
