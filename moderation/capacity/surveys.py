"""Draw posts across the score range for the team to label, and count the answers."""

from bisect import bisect_right
from collections import defaultdict
from datetime import timedelta
from random import sample

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Exists, Min, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from annotations.language import OTHER
from inference.versions import served_by, serving
from moderation.capacity.estimates import EDGES, Band
from moderation.models import (
    Action,
    Decision,
    Event,
    Source,
    Survey,
    SurveyPost,
    Task,
    User,
)
from moderation.models.work import IS_CURRENT, IS_PRESENT
from moderation.review.locks import lock_tasks
from moderation.review.outcomes import upheld
from moderation.triage.controls import hold_controls, mark_stale
from moderation.triage.sorting import triage

LOOK_BACK = timedelta(days=7)
FEWEST_POSTS = 100
DRAWN_A_LANGUAGE, FEWEST_A_BAND = 150, 8
# Nobody can be made to label a post, so a few may stay open.
ENOUGH = 0.9


def draw_survey(*, by: User) -> Survey:
    """Raises ValidationError if no language has enough posts."""
    versions, now = serving(), timezone.now()
    recent = Task.of_posts.filter(
        IS_CURRENT,
        served_by(versions, "language", "revision__prediction__version"),
        IS_PRESENT,
        created_at__gt=now - LOOK_BACK,
        revision__post__source__kind=Source.Kind.PLATFORM,
    )
    bands: defaultdict[str, list[list[int]]] = defaultdict(lambda: [[] for _edge in EDGES])
    for revision, language, score in recent.values_list("revision", "language", "score").iterator():
        bands[language][bisect_right(EDGES, score or 0) - 1].append(revision)
    drawn = {
        revision: band
        for language, own in bands.items()
        if language != OTHER and sum(map(len, own)) >= FEWEST_POSTS
        for band, revisions in enumerate(_draw(own))
        for revision in revisions
    }
    if not drawn:
        raise ValidationError(_("This needs 100 posts in one language from the last 7 days."))
    populations = {language: list(map(len, own)) for language, own in bands.items()}
    days = max(1.0, (now - recent.aggregate(first=Min("created_at"))["first"]) / timedelta(days=1))

    with transaction.atomic():
        hold_controls()
        posts_a_day = round(sum(map(sum, populations.values())) / days)
        survey = Survey.objects.create(
            versions={language: versions[language].pk for language in populations},
            populations=populations,
            posts_a_day=posts_a_day,
        )
        SurveyPost.objects.bulk_create(
            SurveyPost(survey=survey, revision_id=pk, band=band) for pk, band in drawn.items()
        )
        mark_stale(Q(reason=Task.Reason.SURVEY, state=Task.State.WAITING))
        Task.objects.filter(reason=Task.Reason.SURVEY).update(reason="")
        undecided = Task.of_posts.filter(revision__in=drawn).exclude(Exists(_read_by_people()))
        ids = [task.pk for task in lock_tasks(undecided)]
        Task.objects.filter(pk__in=ids).update(reason=Task.Reason.SURVEY)
        done = Task.objects.filter(pk__in=ids, state=Task.State.DONE)
        done.update(state=Task.State.WAITING, queued_at=now)
        triage(ids)
        Event.objects.create(kind=Event.Kind.SURVEY_DRAWN, user=by, details={"survey": survey.pk})
    return survey


def current_survey() -> Survey | None:
    latest = Survey.objects.order_by("id").last()
    return latest if latest and _answers(latest).exists() else None


def progress(survey: Survey) -> dict[str, tuple[int, int]]:
    """For each language, how many posts are labelled, and of how many."""
    answers = defaultdict(list)
    for language, _band, action in _answers(survey):
        answers[language].append(action is not None)
    return {language: (sum(own), len(own)) for language, own in sorted(answers.items())}


def labelled_bands(survey: Survey, posts_a_day: int) -> dict[str, list[Band]]:
    """Of the languages with enough labels. Harmful means that people did not allow it."""
    scale = posts_a_day / sum(map(sum, survey.populations.values()))
    answers: defaultdict[tuple[str, int], list[bool]] = defaultdict(list)
    for language, band, action in _answers(survey):
        answers[language, band] += [action != Action.ALLOW] if action else []
    found = {}
    for language, (labelled, drawn) in progress(survey).items():
        bands = [
            Band(EDGES[n], posts * scale, len(answers[language, n]), sum(answers[language, n]))
            for n, posts in enumerate(survey.populations[language])
        ]
        if labelled >= ENOUGH * drawn and all(band.labelled for band in bands if band.posts):
            found[language] = bands
    return found


def _answers(survey: Survey) -> QuerySet[SurveyPost, tuple[str, int, str | None]]:
    """Of the languages whose model has not changed, since another's scores mean something else."""
    unchanged = [name for name, each in serving().items() if survey.versions.get(name) == each.pk]
    action = Subquery(_read_by_people().values("action")[:1])
    posts = survey.posts.filter(revision__language__in=unchanged).annotate(action=action)
    # Nobody can label what has since been edited, withdrawn or erased.
    posts = posts.filter(Q(action__isnull=False) | (IS_CURRENT & IS_PRESENT))
    return posts.values_list("revision__language", "band", "action")


def _read_by_people() -> QuerySet[Decision]:
    """Of the outer query's revision. Rules and bulk decisions read nothing."""
    return upheld().filter(revision=OuterRef("revision"), superseded_by=None, ruling=None)


def _draw(bands: list[list[int]]) -> list[list[int]]:
    """More from the bigger bands, but not in proportion, since the small ones hold most harm."""
    weights = [len(band) ** 0.5 for band in bands]
    sizes = [max(FEWEST_A_BAND, round(DRAWN_A_LANGUAGE * each / sum(weights))) for each in weights]
    return [sample(band, min(size, len(band))) for band, size in zip(bands, sizes, strict=True)]
