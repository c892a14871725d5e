from django.db import connection
from django.db.models import Model


def refresh_statistics(*models: type[Model]) -> None:
    """PostgreSQL takes rows that it has not yet sampled for a few, and joins them pair by pair."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(model._meta.db_table for model in models)}")
