from datetime import timedelta

from django.test import Client
from django.utils import timezone
from hypothesis import strategies as st

from annotations.label import Label
from inference import decoding
from inference.versions import live_version
from moderation.models import Review, User
from moderation.scoring.leases import lease_batch
from moderation.scoring.work import store_predictions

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


def prediction(score=0.8, **fields):
    return decoding.Prediction(Label.from_json(INSULT | fields), hate=0.0, offensive=score)


def store_scores(*scores):
    """Stands in for the worker where a test is about the queue, and needs known scores."""
    store_predictions(lease_batch(), [prediction(score) for score in scores], live_version())


def queue(forum, *scores):
    forum.send(
        [{"id": str(n), "text": f"you idiot {n}", "language": "en"} for n in range(len(scores))]
    )
    store_scores(*scores)


def queue_predicted(forum, text, language="en", score=0.8, **label):
    """The post's id is its text."""
    forum.send({"id": text, "text": text, "language": language})
    store_predictions(lease_batch(), [prediction(score, **label)], live_version())


def signed_in(role, **options):
    client = Client(**options)
    client.force_login(User.objects.get_or_create(username=role, role=role)[0])
    return client


def run_out_leases():
    Review.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
