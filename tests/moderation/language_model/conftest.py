import pytest

from moderation.models import Queue
from tests.language_model import KEY


@pytest.fixture
def configure(admin, model_server):
    def save(**fields):
        usual = {"url": model_server.url, "name": "stand-in", "key": KEY, "seconds": 5, "shots": 0}
        queues = [Queue.objects.get(is_default=True).pk]
        return admin.post("/language-model/", usual | {"queues": queues} | fields, follow=True)

    return save
