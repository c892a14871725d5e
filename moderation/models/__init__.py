from moderation.models.history import Event, Outbox
from moderation.models.people import Key, Role, Source, User, Wellbeing
from moderation.models.posts import Post, Prediction, Revision
from moderation.models.work import Action, Decision, Queue, Review, Task

__all__ = [
    "Action",
    "Decision",
    "Event",
    "Key",
    "Outbox",
    "Post",
    "Prediction",
    "Queue",
    "Review",
    "Revision",
    "Role",
    "Source",
    "Task",
    "User",
    "Wellbeing",
]
