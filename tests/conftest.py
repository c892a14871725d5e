import pytest
from django.conf import settings
from django.db import connection
from rest_framework.test import APIClient

from inference.loading import load_scorer
from inference.spec import STARTER
from moderation.models import User
from moderation.people.keys import add_key, add_source_key
from tests.helpers import signed_in, store_scores
from tests.language_model import Server


@pytest.hookimpl(tryfirst=True)  # before -m chooses
def pytest_collection_modifyitems(items):
    for item in items:
        names = {*item.fixturenames, *(marker.name for marker in item.iter_markers())}
        if names & {"db", "transactional_db", "django_db", "postgresql"}:
            item.add_marker("services")


def pytest_runtest_setup(item):
    for vendor in {"sqlite", "postgresql"} - {connection.vendor}:
        if item.get_closest_marker(vendor):
            pytest.skip(f"It needs {vendor}.")


class Caller(APIClient):
    def __init__(self, key):
        super().__init__()
        self.default_format = "json"
        self.credentials(HTTP_AUTHORIZATION=f"Bearer {key}")

    def send(self, body):
        return self.post("/api/v1/posts/", body)

    def read(self, post_id):
        return self.get(f"/api/v1/posts/{post_id}/").json()

    def lease(self, **options):
        return self.post("/api/v1/reviews/", options)

    def states(self, *ids):
        """Each post's action, or failing that its state."""
        posts = map(self.read, ids)
        return [post["decision"]["action"] if post["decision"] else post["state"] for post in posts]

    def decide(self, review, label):
        return self.post(f"/api/v1/reviews/{review['id']}/decision/", label)

    def do(self, review, verb, **body):
        return self.post(f"/api/v1/reviews/{review['id']}/{verb}/", body)

    def judge(self, label, **options):
        """Lease the next post and decide it."""
        return self.decide(self.lease(**options).json(), label | options).json()

    def audit(self, decision, outcome="upheld", **body):
        return self.post(f"/api/v1/decisions/{decision['id']}/audit/", {"outcome": outcome, **body})

    def lease_all(self):
        leases = iter(lambda: self.lease().data, None)
        return [review["post"]["id"] for review in leases]


@pytest.fixture(scope="session")
def scorer():
    return load_scorer(STARTER, settings.MODEL_CACHE, "cpu")


@pytest.fixture
def model_server():
    with Server() as server:
        yield server


@pytest.fixture
def source(db):
    return lambda name: Caller(add_source_key(name))


@pytest.fixture
def forum(source):
    return source("forum")


@pytest.fixture
def person(db):
    return lambda name, role="moderator": Caller(
        add_key(user=User.objects.get_or_create(username=name, role=role)[0])
    )


@pytest.fixture
def admin(db):
    return signed_in("admin")


@pytest.fixture
def supervisor(db):
    return signed_in("supervisor")


@pytest.fixture(autouse=True)
def no_pause_between_batches(monkeypatch):
    monkeypatch.setattr("moderation.pacing.BREATH_SECONDS", 0)


@pytest.fixture(autouse=True)
def only_full_shares_are_drawn(monkeypatch):
    monkeypatch.setattr("moderation.supervision.checks.random", lambda: 0.999)


@pytest.fixture
def real_commits(transactional_db):
    """Emptying the tables afterwards needs the log's triggers gone. It then puts them back."""
    yield
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("DROP TRIGGER events_refuse ON moderation_event")
        else:
            cursor.execute("DROP TRIGGER events_refuse_delete")


@pytest.fixture
def first(person):
    return person("first")


@pytest.fixture
def second(person):
    return person("second")


@pytest.fixture
def third(person):
    return person("third")


@pytest.fixture
def boss(person):
    """The key of the person whose session is `supervisor`."""
    return person("supervisor", "supervisor")


@pytest.fixture
def review(forum, first):
    """The first moderator's lease on a post that the model called an insult."""
    forum.send({"id": "1", "text": "you idiot, go away", "language": "en"})
    store_scores(0.8)
    return first.lease().json()
