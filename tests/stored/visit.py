"""Use a stored site as its people and its platform would, and print what they find."""

import json
import re
import sys

from django.test import Client
from django.test.utils import setup_test_environment

from tests.stored.contents import contents, set_up


def walk(client):
    """Two pages of each kind that links lead to, with their statuses."""
    from django.urls import resolve

    statuses, kinds, waiting = {}, [], ["/"]
    for path in waiting:
        if path in statuses or kinds.count(kind := resolve(path).route) == 2:
            continue
        kinds.append(kind)
        response = client.get(path, follow=True)
        statuses[path] = response.status_code
        if not response.streaming:
            waiting += re.findall(r'<a [^>]*href="(/[^"#?]*)', response.text)
    return statuses


def visit(key):
    from inference.loaded import scorers_for
    from inference.versions import serving
    from moderation.models import Endpoint
    from moderation.webhooks.signing import secret_of
    from tests.conftest import Caller
    from tests.helpers import PASSWORD

    found = {"contents": contents(), "feed": Caller(key).get("/api/v1/events/").json()}
    client = Client()
    found["sign_in"] = client.post("/login/", {"username": "admin", "password": PASSWORD}).url
    found["pages"] = walk(client)
    found["next_post"] = client.post("/review/next/").status_code
    found["webhook_secret"] = secret_of(Endpoint.objects.get().seed)
    trained = scorers_for({"ar": serving()["ar"]})["ar"]
    found["score"] = trained.score(["صباح الخير"])[0].hate
    return found


if __name__ == "__main__":
    set_up()
    setup_test_environment()
    print(json.dumps(visit(sys.argv[1])))
