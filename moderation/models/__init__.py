from moderation.models.automation import Controls, Ruling, Survey, SurveyPost
from moderation.models.exports import Export
from moderation.models.history import Alert, ErasedAlias, Event
from moderation.models.imports import BadRow, Import
from moderation.models.language_model import Commission, LanguageModel, Suggestion
from moderation.models.people import Key, Role, Source, User, Wellbeing
from moderation.models.posts import Post, Prediction, Report, Revision
from moderation.models.queues import Action, Queue, Route
from moderation.models.supervision import Appeal, Audit, Gold
from moderation.models.tallies import Bookmark, CountedDay, Tally
from moderation.models.training import Difference, Doubt, LabelSweep, Run
from moderation.models.watches import WatchedThread, WatchTerm
from moderation.models.webhooks import Delivery, Endpoint, Feed, Outbox
from moderation.models.work import Decision, Review, Task

__all__ = [
    "Action",
    "Alert",
    "Appeal",
    "Audit",
    "BadRow",
    "Bookmark",
    "Commission",
    "Controls",
    "CountedDay",
    "Decision",
    "Delivery",
    "Difference",
    "Doubt",
    "Endpoint",
    "ErasedAlias",
    "Event",
    "Export",
    "Feed",
    "Gold",
    "Import",
    "Key",
    "LabelSweep",
    "LanguageModel",
    "Outbox",
    "Post",
    "Prediction",
    "Queue",
    "Report",
    "Review",
    "Revision",
    "Role",
    "Route",
    "Ruling",
    "Run",
    "Source",
    "Suggestion",
    "Survey",
    "SurveyPost",
    "Tally",
    "Task",
    "User",
    "WatchTerm",
    "WatchedThread",
    "Wellbeing",
]
