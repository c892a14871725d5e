"""SQLite's plans for the statements that some work really runs."""

from django.db import connection


def plans_of(work):
    ran = []

    def note(execute, sql, parameters, many, context):
        ran.append((sql, parameters[0] if many else parameters))
        return execute(sql, parameters, many, context)

    with connection.execute_wrapper(note):
        work()
    with connection.cursor() as cursor:
        return [
            [row[-1] for row in cursor.execute(f"EXPLAIN QUERY PLAN {sql}", parameters)]
            for sql, parameters in ran
            if sql.startswith(("SELECT", "UPDATE"))
        ]
