"""The database itself refuses to change or delete an event."""

from django.db import connection

REFUSAL = "Events are append-only."

_SQLITE_CAUSES = {
    "update": "BEFORE UPDATE ON moderation_event",
    "delete": "BEFORE DELETE ON moderation_event",
    # REPLACE deletes the old row without firing a delete trigger.
    "replace": "BEFORE INSERT ON moderation_event"
    " WHEN EXISTS (SELECT 1 FROM moderation_event WHERE id = NEW.id)",
}
STATEMENTS = {
    "sqlite": [
        f"CREATE TRIGGER IF NOT EXISTS events_refuse_{name} {cause}"
        f" BEGIN SELECT RAISE(ABORT, '{REFUSAL}'); END"
        for name, cause in _SQLITE_CAUSES.items()
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION events_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN"
        f" RAISE integrity_constraint_violation USING MESSAGE = '{REFUSAL}'; END $$",
        "CREATE OR REPLACE TRIGGER events_refuse BEFORE UPDATE OR DELETE OR TRUNCATE"
        " ON moderation_event FOR EACH STATEMENT EXECUTE FUNCTION events_refuse()",
    ],
}


def protect_events() -> None:
    """After every migration, since SQLite alters a table by making it anew, without triggers."""
    with connection.cursor() as cursor:
        for statement in STATEMENTS[connection.vendor]:
            cursor.execute(statement)
