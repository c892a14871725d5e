"""Every operation in the schema, with generated requests, valid and not."""

import pytest
import schemathesis
from django.core.wsgi import get_wsgi_application
from django.db import connection, transaction
from drf_spectacular.drainage import GENERATOR_STATS
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, settings
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from moderation.models import User
from moderation.people.keys import add_key, add_source_key
from tests.helpers import INSULT, queue

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]

schema = schemathesis.openapi.from_dict(SchemaGenerator().get_schema(public=True))
schema.app = get_wsgi_application()
schema.config.update(base_url="http://localhost")
schema.config.seed = 0
schema.config.phases.coverage.unexpected_methods = set()
schema.config.generation.update(with_security_parameters=False)


@pytest.fixture
def keys(db, monkeypatch):
    # Or each request would close the connection that holds the test's transaction.
    monkeypatch.setattr(connection, "close_if_unusable_or_obsolete", lambda: None)
    supervisor = User.objects.get_or_create(username="supervisor", role="supervisor")[0]
    return [add_source_key("forum"), add_key(user=supervisor), "unknown"]


@pytest.fixture
def real_ids(forum, first, boss):
    """A generated id finds nothing, so each request is also aimed at something that exists."""
    queue(forum, 0.9, 0.8, 0.7)
    return {"decisions": first.judge(INSULT)["id"], "reviews": boss.lease().json()["id"]}


def aim(case, real_ids):
    real = real_ids.get(case.path.removeprefix("/api/v1/").split("/")[0], "0")
    case.path_parameters = dict.fromkeys(case.path_parameters or (), real)
    if has_id := isinstance(case.body, dict) and "id" in case.body:
        case.body = case.body | {"id": "0"}
    return has_id or case.path_parameters


def check(case, keys):
    for key in keys:
        with transaction.atomic():
            case.call_and_validate(headers={"Authorization": f"Bearer {key}"}, checks=CHECKS)
            transaction.set_rollback(True)


@schema.parametrize()
@settings(
    max_examples=25,
    derandomize=True,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
def test_no_request_gets_a_server_error_or_an_undocumented_answer(case, keys, real_ids):
    check(case, keys)
    if aim(case, real_ids):
        check(case, keys[:2])


def test_the_schema_is_made_without_a_warning():
    GENERATOR_STATS.reset()
    SchemaGenerator().get_schema(public=True)
    assert not GENERATOR_STATS
