"""Every URL, as everyone. A new route needs a row here."""

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from moderation.models import Role, User
from moderation.people.keys import add_key, add_source_key

# The answers to nobody, a source, a moderator, a supervisor and an admin. "in" is the login page.
TABLE = """
GET    /                                    in  in 302 302 200
GET    /review/                             in  in 200 200 200
POST   /review/next/                        in  in 200 200 200
POST   /samples/                            in  in 403 403 302
GET    /datasets/                           in  in 403 403 200
POST   /datasets/new/                       in  in 403 403 200
GET    /datasets/99/                        in  in 403 403 404
GET    /datasets/99/exports/                in  in 403 403 404
GET    /datasets/exports/                   in  in 403 403 200
POST   /datasets/exports/99/                in  in 403 403 404
GET    /datasets/exports/99/file/           in  in 403 403 404
POST   /models/                             in  in 403 403 200
POST   /models/99/rollback/                 in  in 403 403 404
POST   /models/runs/99/                     in  in 403 403 404
POST   /models/runs/99/change/              in  in 403 403 404
GET    /models/runs/99/differences/         in  in 403 403 404
GET    /doubts/                             in  in 403 200 200
POST   /doubts/99/                          in  in 403 404 404
GET    /imports/                            in  in 403 403 200
POST   /imports/                            in  in 403 403 200
POST   /imports/99/                         in  in 403 403 404
POST   /imports/99/cancellation/            in  in 403 403 404
GET    /imports/99/bad-rows.csv             in  in 403 403 404
GET    /queues/                             in  in 200 200 200
GET    /queues/new/                         in  in 403 403 200
GET    /queues/99/                          in  in 403 403 404
GET    /queues/rules/new/                   in  in 403 403 200
POST   /queues/rules/99/                    in  in 403 403 404
GET    /watch/                              in  in 403 200 200
POST   /watch/threads/                      in  in 403 302 302
POST   /watch/threads/99/end/               in  in 403 404 404
POST   /watch/terms/99/end/                 in  in 403 404 404
GET    /automation/                         in  in 403 200 200
POST   /automation/                         in  in 403 403 200
POST   /automation/pause/                   in  in 403 302 302
POST   /automation/99/end/                  in  in 403 403 302
POST   /automation/sample/                  in  in 403 403 302
GET    /automation/thresholds/              in  in 403 403 200
GET    /posts/                              in  in 403 200 200
GET    /posts/99/                           in  in 403 404 404
POST   /posts/bulk/                         in  in 403 302 302
GET    /posts/reversals/                    in  in 403 200 200
POST   /posts/reversals/99/                 in  in 403 302 302
POST   /posts/reversals/models/99/          in  in 403 302 302
GET    /figures/                            in  in 403 403 200
POST   /review/99/undo/                     in  in 404 404 404
POST   /review/leave/                       in  in 204 204 204
POST   /review/skipped/                     in  in 204 204 204
GET    /wellbeing/                          in  in 200 200 200
GET    /account/                            in  in 200 200 200
GET    /people/                             in  in 403 403 200
GET    /people/99/                          in  in 403 403 404
GET    /sources/                            in  in 403 403 200
POST   /sources/99/queueing/                in  in 403 403 404
POST   /keys/99/rotation/                   in  in 404 404 404
POST   /keys/99/revocation/                 in  in 404 404 404
GET    /webhooks/                           in  in 403 403 200
GET    /webhooks/99/                        in  in 403 403 404
POST   /webhooks/99/test/                   in  in 403 403 404
POST   /webhooks/99/switch/                 in  in 403 403 404
POST   /webhooks/99/replay/                 in  in 403 403 404
POST   /webhooks/99/replay/99/              in  in 403 403 404
POST   /webhooks/99/rotation/               in  in 403 403 404
POST   /webhooks/99/removal/                in  in 403 403 404
GET    /language-model/                     in  in 403 403 200
POST   /language-model/test/                in  in 403 403 404
POST   /language-model/removal/             in  in 403 403 302
POST   /synthetic/                          in  in 403 403 200
POST   /synthetic/99/cancellation/          in  in 403 403 404
GET    /taxonomy/                           in  in 403 403 200
GET    /taxonomy/groups/                    in  in 403 403 200
GET    /taxonomy/groups/kurds/              in  in 403 403 200
GET    /audit/                              in  in 403 200 200
POST   /audit/next/                         in  in 403 200 200
GET    /decisions/                          in  in 403 200 200
POST   /decisions/99/audit/                 in  in 403 404 404
GET    /gold/                               in  in 403 200 200
POST   /gold/99/                            in  in 403 404 404
GET    /feedback/                           in  in 200 200 200
GET    /checks/                             in  in 403 403 200
GET    /log/                                in  in 403 403 200
GET    /dashboard/                          in  in 403 200 200
GET    /dashboard/people/                   in  in 403 200 200
GET    /dashboard/people/people.csv         in  in 403 200 200
POST   /api/v1/posts/                      401 400 403 403 403
GET    /api/v1/posts/99/                   401 404 403 403 403
DELETE /api/v1/posts/99/                   401 404 403 403 403
DELETE /api/v1/authors/99/                 401 200 403 403 403
GET    /privacy/                            in  in 403 403 200
POST   /privacy/erasure/                    in  in 403 403 200
POST   /posts/99/hold/                      in  in 403 404 404
POST   /api/v1/score/                      401 400 403 403 403
POST   /v1/moderations                     401 400 403 403 403
POST   /v1alpha1/comments:analyze          401 400 403 403 403
GET    /$discovery/rest                    200 200 200 200 200
POST   /api/v1/appeals/                    401 400 403 403 403
POST   /api/v1/reports/                    401 400 403 403 403
POST   /api/v1/withdrawals/                401 400 403 403 403
GET    /api/v1/events/                     401 200 403 403 403
POST   /api/v1/reviews/                    401 403 204 204 204
POST   /api/v1/decisions/99/audit/         401 403 403 404 404
POST   /api/v1/reviews/99/audit/           401 403 403 404 404
POST   /api/v1/reviews/99/renewal/         401 403 404 404 404
POST   /api/v1/reviews/99/release/         401 403 404 404 404
POST   /api/v1/reviews/99/skip/            401 403 404 404 404
POST   /api/v1/reviews/99/escalation/      401 403 404 404 404
POST   /api/v1/reviews/99/undo/            401 403 404 404 404
POST   /api/v1/reviews/99/decision/        401 403 404 404 404
GET    /healthz                            200 200 200 200 200
GET    /readyz                             200 200 200 200 200
GET    /metrics                            404 404 404 404 404
GET    /api/schema/                        200 200 200 200 200
GET    /api/docs/                          200 200 200 200 200
GET    /login/                             200 200 200 200 200
GET    /password/                          200 200 200 200 200
GET    /password/x/y/                      200 200 200 200 200
GET    /setup/guess/                       404 404 404 404 404
POST   /logout/                             in  in  in  in  in
"""
ROWS = [line.split() for line in TABLE.strip().splitlines()]


def routes(patterns, prefix=""):
    for each in patterns:
        route = prefix + str(each.pattern).removeprefix("^")
        yield from routes(each.url_patterns, route) if isinstance(each, URLResolver) else [route]


def caller(who, url):
    """People call the API with a key, and pages with a session."""
    client, key = Client(), None
    if who == "source":
        key = add_source_key(who)
    elif who and url.startswith(("/api/v1/", "/v1")):
        key = add_key(user=User.objects.create(username=who, role=who))
    elif who:
        client.force_login(User.objects.create(username=who, role=who))
    return Client(headers={"Authorization": f"Bearer {key}"}) if key else client


def test_every_route_has_a_row():
    assert {resolve(url).route for _, url, *_ in ROWS} == set(routes(get_resolver().url_patterns))


@pytest.mark.django_db
@pytest.mark.parametrize("row", ROWS, ids=lambda row: " ".join(row[:2]))
def test_each_caller_gets_only_what_their_role_allows(row):
    method, url, *expected = row
    answers = []
    for who in (None, "source", *Role.values):
        response = getattr(caller(who, url), method.lower())(url, content_type="application/json")
        is_sent_to_login = response.get("Location", "").startswith("/login/")
        answers.append("in" if is_sent_to_login else str(response.status_code))
    assert answers == expected
