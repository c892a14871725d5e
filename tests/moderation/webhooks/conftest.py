import socket
from contextlib import ExitStack
from ipaddress import ip_network

import pytest

from moderation.models import Source
from moderation.pages.webhooks.forms import USUAL_TYPES
from tests.receiver import Receiver


@pytest.fixture
def names(monkeypatch):
    """A resolver that knows only the names put in here, so that no test asks a real one."""
    known, real = {}, socket.getaddrinfo

    def resolve(host, port, *arguments, **options):
        options["flags"] = socket.AI_NUMERICHOST
        hosts = known.get(host, [host])
        return [found for each in hosts for found in real(each, port, *arguments, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    return known


@pytest.fixture
def listen(admin, forum, settings, names):
    """Starts a receiver, and adds it on the admin's page."""
    settings.WEBHOOK_NETWORKS = [ip_network("127.0.0.1")]

    def start(answer=204, types=USUAL_TYPES, source="forum", host="127.0.0.1", tls=None):
        receiver = stack.enter_context(Receiver(answer, tls))
        url = f"{'https' if tls else 'http'}://{host}:{receiver.server_port}/hook"
        form = {"source": Source.objects.get(name=source).pk, "url": url, "types": types}
        shown = admin.post("/webhooks/", form).context
        receiver.secret, receiver.page = shown["secret"], f"/webhooks/{shown['endpoint'].pk}/"
        return receiver

    with ExitStack() as stack:
        yield start
