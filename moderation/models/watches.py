from django.db import models
from django.utils import timezone

from annotations.models import Term
from moderation.models.people import Source, User


class Watch(models.Model):
    user = models.ForeignKey(User, models.PROTECT)
    created_at = models.DateTimeField(default=timezone.now)
    expires_at = models.DateTimeField()
    has_ended = models.BooleanField(default=False)  # and the posts that it raised are let down

    class Meta:
        abstract = True


class WatchTerm(Watch):
    phrase = models.CharField(max_length=100)
    category = models.ForeignKey(Term, models.PROTECT)
    language = models.CharField(max_length=8, blank=True)  # blank for any
    exact = models.BooleanField(default=False)  # without suffixes or prefixes


class WatchedThread(Watch):
    source = models.ForeignKey(Source, models.PROTECT)
    thread_id = models.CharField(max_length=200)
