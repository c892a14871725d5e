"""Tables as a list of migrations leaves them, which may be an older release's list."""

from collections.abc import Collection
from typing import Any

from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.migrations.state import ProjectState
from django.db.models import Field

type Fields = list[Field[Any, Any]]


def applied_migrations() -> list[str]:
    return sorted(".".join(key) for key in MigrationRecorder(connection).applied_migrations())


def known_migrations() -> dict[str, Migration]:
    """By name, in the order that they are applied."""
    executor = MigrationExecutor(connection)
    plan = executor.migration_plan(executor.loader.graph.leaf_nodes(), clean_start=True)
    return {str(migration): migration for migration, _ in plan}


def tables_after(migrations: Collection[str]) -> dict[str, Fields]:
    state = ProjectState()
    for name, migration in known_migrations().items():
        if name in migrations:
            migration.mutate_state(state, preserve=False)
    return {
        model._meta.db_table: [f for f in model._meta.local_concrete_fields if not f.generated]
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }


def column_names(fields: Fields) -> list[str]:
    return [str(field.column) for field in fields]


def apply_migrations(migrations: Collection[str]) -> None:
    """Without `post_migrate`, so with no default rows and no triggers."""

    def settle(action: str, *details: object) -> None:
        # In one transaction, PostgreSQL alters no table whose deferred checks are pending.
        if action == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()

    plan = [(each, False) for name, each in known_migrations().items() if name in migrations]
    MigrationExecutor(connection, settle).migrate([], plan)
