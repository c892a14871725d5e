import pytest
from django.conf import settings

from moderation.language_model.settings import configured_endpoint
from moderation.language_model.work import ask_once
from moderation.models import Event
from tests.helpers import arrive
from tests.language_model import KEY, raw


def test_it_is_off_until_an_admin_sets_it(forum, django_assert_num_queries):
    arrive(forum, "1", 0.8)
    assert configured_endpoint() is None
    with django_assert_num_queries(1):
        assert not ask_once()


def test_it_waits_on_the_worker_that_has_threads():
    assert settings.CELERY_TASK_ROUTES["moderation.tasks.ask_language_model"]["queue"] == "webhooks"


def test_the_key_is_never_shown_or_logged(admin, configure, model_server, caplog):
    model_server.answer = raw(f"Incorrect key: {KEY}".encode(), 401)
    pages = [configure(), configure(seconds=0), admin.post("/language-model/test/", follow=True)]
    assert "The key was not accepted. (HTTP 401)" in pages[-1].text
    seen = [page.text for page in (*pages, admin.get("/log/"))]
    assert KEY not in repr([seen, caplog.text, list(Event.objects.values())])
    assert configured_endpoint() == model_server.endpoint(seconds=5)


def test_the_key_is_kept_for_its_own_address_only(configure, model_server):
    configure()
    configure(key="", name="another")
    assert configured_endpoint().key == KEY
    configure(key="", url=f"{model_server.url}/elsewhere")
    assert configured_endpoint().key == ""


@pytest.mark.parametrize(
    "fields", [{"url": "localhost:1"}, {"url": "http://a:b@localhost/"}, {"key": "anahtarım"}]
)
def test_bad_settings_are_refused(configure, fields):
    assert "errorlist" in configure(**fields).text
    assert configured_endpoint() is None


def test_the_test_sends_nobodys_post(admin, configure, forum, model_server):
    arrive(forum, "1", 0.8)
    configure(shots=4)
    assert "Offensive. Spans: 1." in admin.post("/language-model/test/", follow=True).text
    assert model_server.asked == [{"post": "You are an idiot, and nobody wants you here."}]


def test_turning_it_off_stops_the_requests(admin, configure, forum):
    configure()
    arrive(forum, "1", 0.8)
    admin.post("/language-model/removal/")
    assert (configured_endpoint(), ask_once()) == (None, False)
