from moderation.datasets.filters import Filters
from moderation.datasets.freezing import freeze
from moderation.models import User
from tests.exports import store


def test_the_list_says_who_froze_each_dataset(admin):
    store("1")
    freeze("set", Filters(), by=User.objects.create(username="curator", role="admin"))
    assert "curator" in admin.get("/datasets/").text
