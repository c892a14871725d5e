import pytest
from django.core.management import call_command
from django.db import connection
from django.test import Client

from moderation.models import Review, Revision, User
from moderation.people.first_admin import setup_path
from moderation.scoring.work import score_waiting
from tests.helpers import INSULT, PASSWORD, queue, run_out_leases, signed_in, store_scores

pytestmark = pytest.mark.django_db


def test_keys_open_only_their_own_routes(client, forum, first, review):
    assert (
        client.post("/api/v1/posts/").status_code
        == client.post("/api/v1/reviews/").status_code
        == 401
    )
    assert first.send({"id": "2", "text": "a"}).status_code == 403
    assert first.get("/api/v1/posts/1/").status_code == 403
    assert forum.lease().status_code == forum.decide(review, INSULT).status_code == 403
    User.objects.update(is_active=False)
    assert first.lease().status_code == 401


def test_a_session_needs_its_csrf_token():
    assert (
        signed_in("moderator", enforce_csrf_checks=True).post("/api/v1/reviews/").status_code == 403
    )


def test_the_first_admin_link_works_once(client):
    path, form = setup_path(), {"username": "admin", "password1": PASSWORD, "password2": PASSWORD}
    assert client.post("/setup/guess/", form).status_code == 404
    assert "too short" in client.post(path, form | {"password1": "a", "password2": "a"}).text
    assert client.post(path, form).url == "/"
    assert Client().post(path, form | {"username": "another"}).status_code == 404
    assert (User.objects.get().role, setup_path()) == ("admin", None)


def test_only_an_admin_pastes_and_the_text_is_kept_as_it_is():
    signed_in("moderator").post("/", {"text": "no"})
    assert "Type or paste" in signed_in("admin").post("/", {"text": " "}).text
    assert signed_in("admin").post("/", {"text": " bir iki "}).url == "/review/"
    assert Revision.objects.get().text == " bir iki "


def test_reloading_gives_the_same_post_back(forum):
    forum.send([{"id": n, "text": f"you idiot {n}"} for n in (1, 2)])
    store_scores(0.9, 0.5)
    client = signed_in("moderator")
    assert all("you idiot 1" in client.post("/review/next/").text for _ in range(2))
    assert Review.objects.count() == 1


def test_the_queue_does_not_look_finished_while_a_post_is_held(review):
    client = signed_in("moderator")
    assert "Other people hold 1 post." in client.post("/review/next/").text
    run_out_leases()
    assert "you idiot, go away" in client.post("/review/next/").text


def test_another_language_is_never_shown_as_safe(forum):
    forum.send({"id": "1", "text": "Сегодня прекрасная погода"})
    score_waiting()
    page = signed_in("moderator").post("/review/next/").text
    assert "The model cannot judge it" in page
    assert "Model:" not in page


def test_the_desk_shows_the_context_and_only_this_authors_history(forum, source, first):
    source("other").send({"id": "0", "text": "you idiot 0", "author": "a", "language": "en"})
    forum.send({"id": "1", "text": "you idiot 1", "author": "a", "language": "en"})
    store_scores(0.9, 0.8)
    first.decide(first.lease().json(), {"verdict": "hate"})
    first.decide(first.lease().json(), INSULT)
    context = {"thread_title": "A title", "parent_text": "A parent", "reports": 3, "author": "a"}
    forum.send({"id": "2", "text": "you idiot 2", "language": "en", **context})
    store_scores(0.5)
    page = signed_in("moderator").post("/review/next/").text
    for shown in ("A title", "A parent", "3 reports", "Offensive · Hide", "Swears at"):
        assert shown in page
    assert "Hate · Remove" not in page


def test_the_next_post_takes_a_fixed_number_of_queries(forum, django_assert_num_queries):
    queue(forum, 0.5, 0.5)
    client = signed_in("moderator")
    with django_assert_num_queries({"sqlite": 19, "postgresql": 21}[connection.vendor]):
        client.post("/review/next/")


def test_markup_stays_text(forum):
    hostile = "</script><img src=x>"
    forum.send(dict.fromkeys(("id", "text", "author", "thread_title", "parent_text"), hostile))
    store_scores(0.5)
    assert "<img src=x>" not in signed_in("moderator").post("/review/next/").text


def test_the_api_page_is_valid_and_loads_nothing_from_outside(client, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yml")
    assert "/api/v1/posts/{id}/" in (tmp_path / "schema.yml").read_text()
    page = client.get("/api/docs/")
    assert page.status_code == 200
    assert "https://" not in page.text


def test_migrations_match_the_models(capsys):
    call_command("makemigrations", "--check", "--dry-run")
    assert "No changes" in capsys.readouterr().out
