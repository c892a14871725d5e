import json
import re
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from annotations.formats.catalogue import FORMATS
from annotations.label import HARMLESS, Label
from annotations.models import StoredLabel, Term
from inference.language_model import suggestions
from moderation.datasets.filters import Filters
from moderation.datasets.freezing import freeze
from moderation.figures import model as model_figures
from moderation.language_model.work import ask_once
from moderation.models import Decision, LanguageModel, Post, Queue, Review, Run, Suggestion, Task
from moderation.privacy.erasure import erase
from moderation.supervision.gold import mark_gold
from moderation.training.labels import testing_rows as rows_that_judge
from moderation.triage.chores import catch_up
from tests import helpers
from tests.exports import export_to, exported, marked
from tests.helpers import NONE, arrive, ask_for_opinions, automate, draw, session_of
from tests.language_model import says, silence
from tests.training import import_rows, slur_rows

BADGE = "Suggested by the language model"
THREAT = {"verdict": "hate", "spans": [{"text": "go away", "category": "threat"}]}


@pytest.fixture
def suggested(configure, forum, model_server):
    """A post that the site's model calls an insult, and the language model a threat."""
    configure()
    model_server.answer = says(THREAT)
    arrive(forum, "1", 0.8, "you idiot, go away")
    assert ask_once()


def at_desk(name):
    page = session_of(name).post("/review/next/").text
    script = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    return page, script, {"id": Review.objects.latest("id").pk}


def ask_all():
    while ask_once():
        pass


def end_rest():
    LanguageModel.objects.update(leased_until=timezone.now())


def test_the_desk_starts_from_the_suggestion_and_masks_what_either_marked(suggested, first):
    page, script, _ = at_desk("first")
    assert BADGE in page and "80%" in page
    assert script["start"]["spans"] == [{"start": 11, "end": 18, "category": "threat"}]
    assert marked(script["text"], script["masks"]) == ["idiot", "go away"]


def test_a_decision_is_measured_against_the_suggestion_even_after_an_undo(suggested, first):
    _, script, review = at_desk("first")
    answer = {name: script["start"][name] for name in ("verdict", "spans")}
    assert first.decide(review, answer).json()["method"] == "accepted"
    again = first.do(review, "undo").json()
    assert first.decide(again, helpers.INSULT).json()["method"] == "corrected"
    [row] = exported()
    assert (row["model_version"], row["by_model"]) == ("language model stand-in", False)
    assert row["prediction"]["categories"] == ["threat"]


def test_a_majority_and_an_audit_remember_the_suggestion(suggested, first, second, boss):
    ask_for_opinions()
    first.decide(at_desk("first")[2], NONE)
    second.decide(at_desk("second")[2], NONE)
    boss.audit({"id": Post.objects.get().decision_id}, "overturned", reason="No", verdict="hate")
    assert list(StoredLabel.objects.values_list("suggested", flat=True)) == [True] * 4


def test_it_counts_in_neither_the_models_figures_nor_the_gate(suggested, first):
    import_rows([("you idiot, go away", HARMLESS, "test")], by_model=True)
    first.decide(at_desk("first")[2], NONE)
    assert not model_figures._beside_model(Decision.objects.all()).exists()
    run = Run(dataset=freeze("set", Filters(), by=None), languages=["en"])
    assert [rows for *_, rows in rows_that_judge(run, [])] == [[]]


def test_sources_api_clients_and_thresholds_know_only_the_sites_model(suggested, forum, first):
    assert forum.read("1")["prediction"]["verdict"] == "offensive"
    review = first.lease().json()
    assert first.decide(review, helpers.INSULT).json()["method"] == "accepted"
    assert not StoredLabel.objects.get().suggested

    arrive(forum, "2", 0.01, "go away")
    assert ask_once()
    automate()
    catch_up()
    assert forum.states("2") == ["allow"]


@pytest.mark.parametrize("reason", Task.MEASURING)
def test_a_post_that_comes_to_measure_the_model_shows_none(suggested, first, reason):
    Task.objects.update(reason=reason)
    assert BADGE not in at_desk("first")[0]


def test_gold_shows_none(suggested, forum, first, second):
    first.decide(at_desk("first")[2], NONE)
    mark_gold(Post.objects.get(), by=Review.objects.get().user)
    arrive(forum, "2", 0.8)
    draw(gold=100)
    page, script, _ = at_desk("second")
    assert script["text"] == "you idiot, go away" and BADGE not in page


def test_a_queue_that_is_no_longer_chosen_shows_none(suggested, configure, first):
    configure(queues=[])
    assert BADGE not in at_desk("first")[0]


def test_only_the_chosen_queues_open_posts_are_sent_riskiest_first(configure, forum, model_server):
    configure()
    for name, score in {"low": 0.6, "high": 0.9, "erased": 1, "deleted": 1, "other": 1}.items():
        arrive(forum, name, score, author="someone")
    arrive(forum, "copy", 0.9, "you idiot high")
    erase(Post.objects.filter(external_id="erased"), cause="admin")
    forum.post("/api/v1/withdrawals/", {"id": "deleted"})
    other = Task.objects.filter(revision__post__external_id="other")
    other.update(queue=Queue.objects.create(name="Private"))
    draw(blind=100)
    arrive(forum, "blind", 0.99)
    draw(blind=0)
    forum.send({"id": "unscored", "text": "hello", "language": "en"})
    ask_all()
    assert model_server.asked == [{"post": "you idiot high"}, {"post": "you idiot low"}]


def test_shots_come_from_the_training_split(configure, forum, model_server):
    insult = Label.from_json(helpers.INSULT)
    import_rows([(f"you idiot in {split}", insult, split) for split in ("train", "dev", "test")])
    import_rows([("kind", HARMLESS, "train"), ("unmarked", Label(False, True, ()), "train")])
    configure(shots=12)
    arrive(forum, "1", 0.8)
    ask_all()
    posts = [json.loads(each["content"]) for each in model_server.requests[0]["messages"][1::2]]
    assert [each["post"] for each in posts] == ["kind", "you idiot in train", "you idiot 1"]


@pytest.mark.parametrize("answer", [500, says("I would rather not."), silence])
def test_a_failure_is_shown_and_loses_nothing(admin, configure, forum, first, model_server, answer):
    configure(seconds=1)
    working, model_server.answer = model_server.answer, answer
    for name in "abc":
        arrive(forum, name, 0.8)
        end_rest()
        assert ask_once()
    arrive(forum, "d", 0.7)
    assert not ask_once()
    assert "The language model is failing." in admin.get("/").text
    assert "Failures in a row" in admin.get("/language-model/").text
    assert at_desk("first")[1]["start"]["verdict"] == "offensive"

    model_server.answer = working
    end_rest()
    ask_all()
    assert model_server.asked[3:] == [{"post": "you idiot d"}]
    Suggestion.objects.exclude(retry_at=None).update(retry_at=timezone.now() - timedelta(1))
    ask_all()
    assert Suggestion.objects.filter(retry_at=None).count() == 3
    assert "is failing" not in admin.get("/").text


@pytest.mark.parametrize("change", ["erasure", "settings"])
def test_a_reply_that_is_overtaken_is_not_stored(configure, forum, monkeypatch, change):
    configure()
    arrive(forum, "1", 0.8)

    def slowly(*arguments, **options):
        assert not ask_once()
        erase(Post.objects.all(), cause="admin") if change == "erasure" else configure(name="new")
        return json.dumps(THREAT)

    monkeypatch.setattr(suggestions, "complete", slowly)
    assert ask_once()
    assert not Suggestion.objects.exists()


def test_a_copy_that_inherits_the_label_remembers_the_suggestion(suggested, forum, first):
    arrive(forum, "2", 0.7, "you idiot, go away")
    first.decide(at_desk("first")[2], NONE | {"copies": True})
    erase(Post.objects.filter(external_id="1"), cause="admin")
    label = StoredLabel.objects.get()
    assert (label.reference, label.suggested, label.predicted["verdict"]) == ("2", True, "hate")


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_exports_a_suggested_label(suggested, first, tmp_path, format):
    first.decide(at_desk("first")[2], THREAT)
    export_to(path := tmp_path / f"labels{FORMATS[format].suffix}", "--format", format)
    assert path.exists()


def test_compare_measures_the_prompt_that_the_desk_uses(configure, forum, model_server, tmp_path):
    Term.objects.filter(key="threat").update(descriptions={"en": "Also veiled ones."})
    configure()
    arrive(forum, "1", 0.8)
    assert ask_once()
    rows = [{"text": text, "split": split} | label.to_json() for text, label, split in slur_rows()]
    (path := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows[118:130])))
    call_command("compare", path, "--method", "language-model")
    desk, *compared = (each["messages"][0]["content"] for each in model_server.requests)
    assert "threat: Also veiled ones." in desk and set(compared) == {desk}
