"""The site's own records: set up before the run, and held against the ledger after it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from django.db.models import DurationField, F, Max

from annotations.models import StoredLabel
from benchmarks.faults.ledger import Ledger
from benchmarks.faults.poison import KILLS, RAISES
from inference.versions import serving
from moderation.models import (
    Decision,
    Endpoint,
    Event,
    Outbox,
    Prediction,
    Revision,
    Role,
    Source,
    Task,
)
from moderation.people.accounts import add_user
from moderation.people.keys import add_key
from moderation.webhooks.endpoints import add_endpoint

IN_REVIEW = (Task.State.WAITING, Task.State.LEASED, Task.State.DONE)


def add_moderator(name: str) -> str:
    """Returns their key."""
    return add_key(user=add_user(name=name, role=Role.MODERATOR, password=None))


def subscribe(source_name: str, url: str) -> str:
    """Returns the secret that signs the decisions."""
    source = Source.objects.get(name=source_name)
    # Never sent. It has an event written whenever a post's first prediction is stored.
    scores, _ = add_endpoint(source, url=url, types=[Outbox.Type.SCORED], by=None)
    Endpoint.objects.filter(pk=scores.pk).update(state=Endpoint.State.PAUSED)
    return add_endpoint(source, url=url, types=[*Outbox.CHANGES], by=None)[1]


def has_caught_up(ledger: Ledger) -> bool:
    unheard = {each.id for each in ledger.decisions} - {each.decision for each in ledger.webhooks}
    return not unheard and not Revision.objects.filter(state=Revision.State.WAITING).exists()


def broken_promises(ledger: Ledger) -> list[str]:
    return [*ledger.surprises, *_of_posts(ledger), *_of_decisions(ledger), *_of_leases(ledger)]


def unscored() -> int:
    return Revision.objects.filter(state=Revision.State.FAILED).count()


def longest_to_prediction() -> float:
    wait = Max(F("created_at") - F("revision__received_at"), output_field=DurationField())
    longest = Prediction.objects.aggregate(longest=wait)["longest"]
    return longest.total_seconds() if longest else 0


def longest_to_webhook(ledger: Ledger) -> float:
    made = dict(Decision.objects.values_list("id", "created_at"))
    first = {each.decision: each.at for each in reversed(ledger.webhooks)}
    return max(((first[id] - made[id]).total_seconds() for id in first.keys() & made), default=0)


def _of_posts(ledger: Ledger) -> Iterator[str]:
    live, wordings, tasks = serving(), defaultdict(list), defaultdict(list)
    for each in Revision.objects.select_related("post", "prediction"):
        wordings[each.post.external_id].append(each)
    for revision, state in Task.of_posts.values_list("revision", "state"):
        tasks[revision].append(state)
    scorings = Counter(Outbox.objects.filter(type=Outbox.Type.SCORED).values_list("revision"))
    for post, text in ledger.posts.items():
        if [each.text for each in wordings[post]] != [text]:
            yield f"Post {post} is not stored once, as it was sent."
            continue
        [wording] = wordings[post]
        if len(tasks[wording.pk]) != 1 or tasks[wording.pk][0] not in IN_REVIEW:
            yield f"Post {post} is not queued once: {tasks[wording.pk]}."
        if wording.state == Revision.State.FAILED:
            continue
        if not wording.prediction or wording.prediction.version_id != live[wording.language].pk:
            yield f"Post {post} has no current prediction, and has not been given up."
        elif text in (KILLS, RAISES):
            yield f"Post {post} did not crash the model, so that fault was never dealt."
        elif scorings[wording.pk,] != 1:
            yield f"Post {post} had its prediction stored {scorings[wording.pk,]} times."


def _of_decisions(ledger: Ledger) -> Iterator[str]:
    stored = Decision.objects.select_related("revision__post", "training_label").in_bulk()
    logged = Event.objects.filter(kind=Event.Kind.DECIDED).values_list("details", flat=True)
    events = Counter(details["decision"] for details in logged)
    heard = defaultdict(set)
    for webhook in ledger.webhooks:
        heard[webhook.decision, webhook.post, webhook.verdict].add(webhook.event)
    for id, post, verdict in ledger.decisions:
        decision = stored.get(id)
        made = decision and (decision.revision.post.external_id, decision.label.verdict)
        if not decision or made != (post, verdict):
            yield f"Decision {id} is not stored as it was made."
            continue
        if decision.revision.post.decision_id != id:
            yield f"Decision {id} does not stand."
        label = decision.training_label
        if not label or (label.state, label.value) != (StoredLabel.State.SETTLED, decision.value):
            yield f"Decision {id} has no training label."
        if events[id] != 1:
            yield f"Decision {id} has {events[id]} events in the log."
        # A webhook may come twice, but under one id, so that its receiver can tell.
        if len(heard[id, post, verdict]) != 1:
            yield f"Decision {id} came in {len(heard[id, post, verdict])} different webhooks."
    for id in stored.keys() - {each.id for each in ledger.decisions}:
        yield f"Decision {id} was never acknowledged."


def _of_leases(ledger: Ledger) -> Iterator[str]:
    for one, other in pairwise(sorted(ledger.leases)):
        if one.post == other.post and other.given_at < one.expires_at:
            yield f"Post {one.post} was leased twice."
