"""Search on a large site: rare words through the index, and the rest a stretch at a time."""

import re
from datetime import timedelta
from html import unescape

import pytest
from django.db import connection, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from moderation.find import text_index
from moderation.find.search import find_posts
from moderation.intake.folding import fold
from moderation.intake.receive import Incoming, receive
from moderation.models import Source
from tests.helpers import INSULT, arrive, awkward_text, queue
from tests.moderation.test_erasure import files_with

indexed = pytest.mark.skipif(not text_index.is_available(), reason="needs SQLite 3.42")
storable = (awkward_text | st.text("ab\"*' (", max_size=12)).filter(lambda text: "\0" not in text)


@pytest.fixture(autouse=True)
def at_once(monkeypatch):
    monkeypatch.setattr(text_index, "PATIENCE", timedelta())


def found(q):
    posts, is_by_index = find_posts(q=q)
    return [post.external_id for post in posts], is_by_index


@indexed
@settings(max_examples=15, suppress_health_check=list(HealthCheck))
@given(st.lists(storable, min_size=2, max_size=4), st.integers(0, 4))
def test_the_index_misses_nothing_that_a_scan_finds(db, texts, start):
    texts = [f"{text} idiot" for text in texts]
    with transaction.atomic():
        rows = [Incoming(str(n), text, "en") for n, text in enumerate(texts)]
        receive(Source.objects.create(name="forum"), rows)
        text_index.index_some(len(texts) - 1)
        for wanted in (fold(text)[start:].strip() for text in texts):
            expected = {str(n) for n, text in enumerate(texts) if wanted in fold(text)}
            assert set(found(wanted)[0]) == expected
        transaction.set_rollback(True)


@indexed
def test_only_a_rare_word_goes_through_the_index(forum, monkeypatch):
    monkeypatch.setattr(text_index, "MOST_CANDIDATES", 2)
    queue(forum, 0.5, 0.5, 0.5)
    text_index.index_some()
    arrive(forum, "1", 0.5, "my dear")
    assert found("idiot 2") == (["2"], True)
    assert found("dear") == (["1"], True)
    assert found("idiot") == (["2", "0"], False)
    assert found("my") == (["1"], False)


@indexed
@pytest.mark.usefixtures("real_commits")
def test_an_erased_text_leaves_no_run_of_letters_in_the_index(forum):
    queue(forum, *[0.5] * 20)
    arrive(forum, "secret", 0.5, "you idiot ꙮꚙ꙰ᚠᛇᛒ")
    while text_index.index_some(7):
        pass
    arrive(forum, "late", 0.5, "you idiot ꙮꚙ꙰ᚠᛇᛒ")
    with connection.cursor() as cursor:
        [[blocks]] = cursor.execute("SELECT group_concat(hex(block)) FROM text_index_data")
        assert "ᚠᛇᛒ".encode().hex().upper() in blocks
        for post in ("secret", "late"):
            forum.delete(f"/api/v1/posts/{post}/")
        assert files_with("ᛇ") == []
        assert found("idiot 19") == (["19"], True)
        cursor.execute("INSERT INTO text_index (text_index) VALUES ('integrity-check')")
        cursor.execute("INSERT INTO text_index (text_index) VALUES ('delete-all')")


@pytest.mark.parametrize(
    "url",
    [
        "/posts/?action=hide",
        "/decisions/?outcome=hide",
        "/log/?first_day=2001-01-01&kind=post.escalated",
    ],
)
def test_a_page_looks_only_so_far_and_then_asks_for_the_rest(forum, first, admin, url, monkeypatch):
    monkeypatch.setattr("moderation.pages.listing.REACH", 2)
    queue(forum, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4)
    first.judge(INSULT)
    first.do(first.lease().json(), "escalation", note="Look")
    for _ in range(4):
        first.judge({"verdict": "none"})
    page, steps = admin.get(url).text, 0
    while further := re.search(r'hx-get="([^"]+)"', page):
        page, steps = admin.get(url.split("?")[0] + unescape(further[1])).text, steps + 1
    assert steps == 2
    assert page.count("<bdi>forum</bdi>") == 1
