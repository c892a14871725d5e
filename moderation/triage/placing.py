"""Where one task belongs: its queue, its rank, and whether a person needs to see it."""

from dataclasses import replace
from typing import Any

from django.utils import timezone

from annotations.database.rows import new
from annotations.label import Label, sorted_terms
from moderation.capacity.rulings import thresholds_in_force
from moderation.models import Action, Controls, Decision, Revision, Ruling, Source, Task
from moderation.triage.risk import VOTED_ON, risk
from moderation.triage.routing import Router
from moderation.watch.lists import watched_threads, watchlist
from moderation.watch.matching import Match
from moderation.wellbeing.exposure import is_severe, subjects

State, Reason = Task.State, Task.Reason
CLOSED = (State.DONE, State.AUTOMATED, State.UNREVIEWED)


class Placer:
    """Reads every lever once, for a batch of tasks."""

    def __init__(self, controls: Controls) -> None:
        self.controls = controls
        self.router = Router()
        self.watchlist = watchlist()
        self.threads = watched_threads()
        self.thresholds = [] if controls.paused else thresholds_in_force()

    def place(self, task: Task) -> Decision | None:
        """Changes the task without saving it. Returns the automatic decision, if there is one."""
        revision, post, prediction = task.revision, task.revision.post, task.revision.prediction
        was_scored = task.score is not None
        task.score = prediction.value["scores"]["offensive"] if prediction else None
        matches = self.watchlist.find(revision.text, revision.language)
        if task.state == State.DONE and task.line == Task.Line.COLLECTION:
            return None
        if task.state == State.DONE and not _allowed_unaware(post.decision, matches):
            return None
        reason = self._reason(task, matches)
        if task.state in (State.AUTOMATED, State.UNREVIEWED) and not reason:
            return None
        if task.state in CLOSED:
            task.kind = Task.Kind.REVIEW
            task.state, task.queued_at = State.WAITING, timezone.now()
        elif task.state == State.UNSCORED and revision.state != Revision.State.WAITING:
            task.state = State.WAITING

        label = Label.from_json(prediction.value) if prediction else Label()
        watched = [match.term.category.key for match in matches]
        categories = sorted_terms([*(label.categories or ()), *watched])
        suspected = replace(label, categories=categories)
        task.severe = is_severe(suspected, revision)
        if not (was_scored and task.subjects):
            task.subjects = subjects(label, revision)
        decision = None
        if task.state != State.LEASED:
            task.queue = self.router.queue_for(revision, suspected, task.score)
            task.reason = reason
            if task.state == State.WAITING and not reason:
                decision = self._automate(task, label)
        task.risk = risk(task, label, is_threat="threat" in categories)
        task.risk += VOTED_ON * (task.kind != Task.Kind.REVIEW)
        return decision

    def _reason(self, task: Task, matches: list[Match]) -> str:
        post = task.revision.post
        before = "" if task.state == State.DONE else task.reason
        reasons = {
            Reason.DRAWN: post.hides_prediction,
            Reason.SURVEY: before == Reason.SURVEY,
            # The checks that someone passed on are the doubtful ones, and must stay in the count.
            Reason.SPOT_CHECK: before == Reason.SPOT_CHECK and task.needs_person,
            Reason.WATCH_TERM: bool(matches),
            Reason.THREAD: (post.source_id, post.thread_id) in self.threads,
            Reason.REPORTED: post.reports > 0,
        }
        return next((reason for reason, holds in reasons.items() if holds), "")

    def _automate(self, task: Task, label: Label) -> Decision | None:
        revision = task.revision
        if task.needs_person:
            return None
        if standing := revision.post.decision:
            # It was back only for a watch, which has ended.
            task.state = State.DONE if standing.user_id else State.AUTOMATED
            return None
        task.ruling = next((each for each in self.thresholds if _applies(each, task, label)), None)
        if not task.ruling:
            return None
        if task.draw < self.controls.spot_percent / 100:
            task.reason = Reason.SPOT_CHECK
            return None
        task.state, task.closed_at = State.AUTOMATED, timezone.now()
        return new(
            Decision,
            revision=revision,
            queue=task.queue,
            prediction=revision.prediction,
            value=label.to_json(),
            action=task.ruling.kind,
            ruling=task.ruling,
        )


def _allowed_unaware(decision: Decision | None, matches: list[Match]) -> bool:
    if not decision or decision.action != Action.ALLOW:
        return False
    return any(match.term.created_at > decision.created_at for match in matches)


def _applies(threshold: Ruling, task: Task, label: Label) -> bool:
    revision, prediction = task.revision, task.revision.prediction
    if not prediction or task.score is None or revision.post.source.kind != Source.Kind.PLATFORM:
        return False
    if (threshold.language, threshold.version_id) != (revision.language, prediction.version_id):
        return False
    return catches(threshold, task.queue.policy, label, task.score)


def catches(threshold: Ruling, policy: Any, label: Label, score: float) -> bool:
    # A threat may need more than hiding, so a person sees it.
    if threshold.score is None or "threat" in (label.categories or ()):
        return False
    is_allowed = policy[label.verdict] == Action.ALLOW
    if threshold.kind == Ruling.Kind.ALLOW:
        return is_allowed and score < threshold.score
    return not is_allowed and score >= threshold.score
