from datetime import timedelta

from django.test import Client
from django.utils import timezone
from hypothesis import strategies as st

from annotations.label import HARMLESS, Label
from annotations.store import settled_labels
from inference import decoding
from inference.versions import serving
from moderation.capacity.estimates import Thresholds
from moderation.capacity.rulings import set_thresholds
from moderation.models import Controls, Queue, Review, User
from moderation.scoring.leases import lease_batch
from moderation.scoring.work import store_predictions
from moderation.triage.controls import set_controls

PASSWORD = "a long walk by the sea"

# Each text, the last word in it, and that word's offsets.
OFFSET_CASES = [
    ("Hava 🚀 çok kötü", "kötü", 11, 15),
    ("RT @ali 😡 هذا كلام سيء", "سيء", 19, 22),
    ("bir\r\niki\r\nüç", "üç", 10, 12),
    (" a\n \n \n  hedef", "hedef", 9, 14),
    ("İİİ kötü", "kötü", 4, 8),
]
CLUSTERS = ["ko\u0308tu\u0308", "كَلِمَةٌ", "👨\u200d👩\u200d👧"]

_PIECES = [
    *CLUSTERS,
    *"aİı1 \n\u200b\u200d\u0301\u0600🚀.#@*ـ'",
    "\r\n",
    "🇹🇷",
    "salak",
    "كلب",
    "s a l",
    "1️⃣",
]
awkward_text = st.lists(st.sampled_from(_PIECES) | st.characters(codec="utf-8"), max_size=25).map(
    "".join
)

INSULT = {
    "verdict": "offensive",
    "spans": [{"start": 4, "end": 9, "category": "insult"}],
    "categories": ["insult"],
    "targets": [],
    "groups": [],
    "intensity": 2,
}
HATE = INSULT | {"verdict": "hate", "targets": ["ethnicity"], "groups": ["kurds"], "intensity": 6}
NONE = {"verdict": "none"}
THREAT = {"spans": [{"start": 4, "end": 9, "category": "threat", "score": 0.9}], "categories": None}


def prediction(score=0.8, **fields):
    return decoding.Prediction(Label.from_json(INSULT | fields), hate=0.0, offensive=score)


def live_version(language="other"):
    return serving()[language]


def store_scores(*scores):
    """Stands in for the worker where a test is about the queue, and needs known scores."""
    store_predictions(lease_batch(), [prediction(score) for score in scores], serving())


def queue(forum, *scores):
    forum.send(
        [{"id": str(n), "text": f"you idiot {n}", "language": "en"} for n in range(len(scores))]
    )
    store_scores(*scores)


def queue_predicted(forum, text, language="en", score=0.8, **label):
    """The post's id is its text."""
    forum.send({"id": text, "text": text, "language": language})
    store_predictions(lease_batch(), [prediction(score, **label)], serving())


def arrive(forum, post_id, score, text=None, label=None, **fields):
    """A post with a prediction that agrees with its score."""
    forum.send({"id": post_id, "text": text or f"you idiot {post_id}", "language": "en", **fields})
    value = Label.from_json(INSULT | (label or {})) if score >= 0.5 else HARMLESS
    store_predictions(lease_batch(), [decoding.Prediction(value, 0.0, score)], serving())


def automate(allow=0.1, hide=0.9, spot_percent=0):
    admin = User.objects.get_or_create(username="admin", role="admin")[0]
    set_controls(spot_percent=spot_percent, by=admin)
    set_thresholds({"en": Thresholds(allow, hide)}, serving(), by=admin)


def draw(**percents):
    Controls.objects.update(**{f"{name}_percent": value for name, value in percents.items()})


def ask_for_opinions(count=2):
    Queue.objects.update(opinion_percent=100, opinions=count)


def settled():
    """The verdict and method of each label that would be exported."""
    return [(each.value["verdict"], each.method) for each in settled_labels().order_by("id")]


def session_of(name):
    client = Client()
    client.force_login(User.objects.get(username=name))
    return client


def signed_in(role, **options):
    client = Client(**options)
    client.force_login(User.objects.get_or_create(username=role, role=role)[0])
    return client


def run_out_leases():
    Review.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
