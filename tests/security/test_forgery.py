import pytest
from django.urls import resolve

from hakem.probes import PROBES
from tests.helpers import signed_in
from tests.moderation.test_access import ROWS

pytestmark = pytest.mark.django_db


def test_no_route_takes_a_write_from_a_session_without_its_token():
    """The API's views turn Django's check off, and must then make their own."""
    admin = signed_in("admin", enforce_csrf_checks=True)
    # The probes only read, and are answered before anything looks at a session.
    for url in {url for _, url, *_ in ROWS} - {f"/{name}" for name in PROBES}:
        is_api = getattr(resolve(url).func, "csrf_exempt", False)
        for method in ("POST", "DELETE"):
            answer = admin.generic(method, url)
            if answer.status_code == 403:
                assert ("CSRF Failed" if is_api else "was not accepted") in answer.text, url
            else:
                # It takes keys only, or nothing but reads.
                assert is_api and answer.status_code in (401, 405), url


def test_every_answer_has_the_strict_policy():
    admin = signed_in("admin")
    [policy] = {admin.get(url)["Content-Security-Policy"] for _, url, *_ in ROWS}
    assert {"default-src 'none'", "script-src 'self'", "style-src 'self'"} < set(policy.split("; "))


def test_the_public_api_pages_tell_nothing_of_the_site(admin, client, review):
    paths = ("/api/schema/", "/api/docs/", "/$discovery/rest")
    before = [client.get(path).text for path in paths]
    admin.post("/taxonomy/groups/", {"key": "yazidis", "names_en": "Yazidis"})
    admin.post("/sources/", {"name": "another"})
    assert [client.get(path).text for path in paths] == before
