import re

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import call_command
from django.test import Client

from hakem import address
from moderation.people.accounts import add_user
from tests.helpers import PASSWORD, signed_in
from tests.site import Site

URL = "https://hakem.example.org"
# As nginx sends them, when it is not told to pass the host on.
PROXIED = {"Host": "127.0.0.1:8000", "X-Forwarded-Proto": "https"}


@pytest.fixture
def named(db, configure):
    configure(HAKEM_URL=URL)


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("", ""),
        ("HTTPS://Hakem.Example.org:443/", URL),
        ("https://hakem.example.org:8443", f"{URL}:8443"),
        ("http://[fd00::1]:8000", "http://[fd00::1]:8000"),
    ],
)
def test_the_address_is_kept_as_a_browser_would_send_it(given, origin):
    assert address.parse(given).geturl() == origin


@pytest.mark.parametrize(
    "given",
    [
        "hakem.example.org",
        "ftp://a",
        "https://",
        "https://*",
        "https://.org",
        f"{URL}/a",
        "http://a@b",
    ],
)
def test_a_bad_address_is_refused_with_an_example(given):
    with pytest.raises(ImproperlyConfigured, match=URL):
        address.parse(given)


def test_the_deployment_check_is_clean_behind_a_tls_proxy(tmp_path):
    site = Site(tmp_path)
    site.options["env"]["HAKEM_URL"] = URL
    said = site.run("check", "--deploy", "--fail-level", "DEBUG").stdout
    assert "no issues (0 silenced)" in said


def test_only_the_named_host_and_loopback_are_served(named):
    hosts = ("hakem.example.org", "localhost:8000", "other.example.org", "a.hakem.example.org")
    answers = [Client(headers=PROXIED | {"Host": host}).get("/login/") for host in hosts]
    assert [answer.status_code for answer in answers] == [200, 200, 400, 400]


def test_plain_http_is_sent_to_the_address_except_for_probes(named):
    client = Client(headers={"Host": "127.0.0.1:8000"})
    assert client.get("/login/?next=/")["Location"] == f"{URL}/login/?next=/"
    assert client.get("/healthz").status_code == 200
    assert [path for path in ("/readyz", "/metrics") if client.get(path).get("Location")] == []


@pytest.mark.parametrize(("origin", "status"), [(URL, 302), ("https://other.example.org", 403)])
def test_signing_in_through_the_proxy_works_only_from_the_sites_own_pages(named, origin, status):
    add_user(name="first", role="moderator", password=PASSWORD)
    client = Client(headers=PROXIED | {"Origin": origin}, enforce_csrf_checks=True)
    page = client.get("/login/")
    form = {"username": "first", "password": PASSWORD}
    answer = client.post("/login/", form | {"csrfmiddlewaretoken": page.context["csrf_token"]})
    assert answer.status_code == status
    assert "max-age=" in answer["Strict-Transport-Security"]
    assert {cookie["secure"] for cookie in client.cookies.values()} == {True}


def test_links_begin_with_the_address_whatever_host_was_asked(named, settings, mailoutbox, capsys):
    settings.SENDS_EMAIL = True
    admin = signed_in("admin", headers=PROXIED)
    add_user(name="first", role="moderator", password=PASSWORD, email="first@example.org")
    Client(headers=PROXIED).post("/password/", {"email": "first@example.org"})
    call_command("password_link", "first")
    texts = [
        admin.post("/people/", {"username": "invited", "role": "moderator"}).text,
        admin.post("/sources/", {"name": "forum"}).text,
        admin.get("/$discovery/rest").text,
        mailoutbox[0].body,
        capsys.readouterr().out,
    ]
    assert [set(re.findall(r"https?://[^/]+", text)) for text in texts] == [{URL}] * len(texts)
    assert mailoutbox[0].from_email == "hakem@hakem.example.org"
