import secrets

from django.db import models
from django.utils import timezone
from django.utils.translation import get_language

from annotations.language import LANGUAGES


class Term(models.Model):
    """A category, target or group. Retired, never deleted, since stored labels name it."""

    class Kind(models.TextChoices):
        CATEGORY = "categories"
        TARGET = "targets"
        GROUP = "groups"

    kind = models.CharField(max_length=16, choices=Kind)
    key = models.SlugField(db_index=False)
    # Each by the language of the interface.
    names = models.JSONField()
    descriptions = models.JSONField(default=dict)
    retired = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ("id",)
        constraints = (models.UniqueConstraint(fields=("kind", "key"), name="term_key"),)

    @property
    def name(self) -> str:
        return _in_active_language(self.names)

    @property
    def description(self) -> str:
        return _in_active_language(self.descriptions)


def _in_active_language(texts: dict[str, str]) -> str:
    return texts.get(get_language() or "") or next(filter(None, texts.values()), "")


class Example(models.Model):
    """One exact text. Copies that differ only in case, handles, links or spacing share a split."""

    class Split(models.TextChoices):
        TRAIN = "train"
        DEV = "dev"
        TEST = "test"

    text = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    copy_digest = models.CharField(max_length=64, db_index=True)
    language = models.CharField(max_length=8, choices=LANGUAGES)
    split = models.CharField(max_length=8, choices=Split)
    split_stated = models.BooleanField(default=False)  # and not left to the hash
    synthetic = models.BooleanField(default=False)  # a model wrote it, or it copies such a text

    class Meta:
        constraints = (
            models.CheckConstraint(
                condition=models.Q(synthetic=False) | models.Q(split="train"),
                name="synthetic_only_trains",
            ),
        )


class StoredLabel(models.Model):
    """One label for an example. Its provenance is copied in, so it outlives the post."""

    class State(models.TextChoices):
        VOTE = "vote"
        SETTLED = "settled"
        SUPERSEDED = "superseded"

    class Method(models.TextChoices):
        ACCEPTED = "accepted"
        CORRECTED = "corrected"
        BLIND = "blind"
        MAJORITY = "majority"
        ADJUDICATED = "adjudicated"
        AUDITED = "audited"
        APPEALED = "appealed"
        BULK = "bulk"
        IMPORTED = "imported"

    example = models.ForeignKey(Example, models.CASCADE, related_name="labels")
    value = models.JSONField()
    state = models.CharField(max_length=16, choices=State, default=State.VOTE)
    method = models.CharField(max_length=16, choices=Method)
    by_model = models.BooleanField(default=False)
    labeller = models.CharField(max_length=150)
    origin = models.CharField(max_length=100)
    reference = models.CharField(max_length=200)
    author = models.CharField(max_length=200, blank=True)
    queue = models.CharField(max_length=100, blank=True)
    collection = models.CharField(max_length=100, blank=True)
    drawn = models.BooleanField(default=False)  # its post was in the random share
    unanimous = models.BooleanField(default=False)  # several people voted, all for this verdict
    audited_at = models.DateTimeField(null=True)  # when a supervisor upheld or wrote it
    predicted = models.JSONField(null=True)
    suggested = models.BooleanField(default=False)  # what was predicted was a language model's
    model_version = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = (models.Index(fields=("reference", "origin"), name="labels_of_a_post"),)


class Dataset(models.Model):
    """A frozen list of labels. Freezing under the same name again makes the next version."""

    name = models.CharField(max_length=100)
    version = models.PositiveIntegerField(default=1)
    labels = models.ManyToManyField(StoredLabel, through="DatasetEntry", related_name="datasets")
    filters = models.JSONField(default=dict)
    terms = models.JSONField(default=dict)  # the keys in use when it was frozen
    summary = models.JSONField(null=True)  # its class balance and what changed, once counted
    created_by = models.CharField(max_length=150, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("name", "version"), name="dataset_version"),)

    def __str__(self) -> str:
        return f"{self.name} v{self.version}"


class DatasetEntry(models.Model):
    """A label by reference, with a copy of what may change about it later. It holds no text."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="entries")
    # Null once erased.
    label = models.ForeignKey(StoredLabel, models.SET_NULL, null=True, db_index=False)
    state = models.CharField(max_length=16, choices=StoredLabel.State)
    split = models.CharField(max_length=8, choices=Example.Split)
    language = models.CharField(max_length=8, choices=LANGUAGES)
    unanimous = models.BooleanField(default=False)
    audited = models.BooleanField(default=False)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("label", "dataset"), name="one_entry"),)


def new_secret() -> str:
    return secrets.token_hex(32)


class PseudonymKey(models.Model):
    """One row. It is not the site's secret key, since changing that must not rename everyone."""

    secret = models.CharField(max_length=64, default=new_secret)
