from django.db.models import Q


def names_term(field: str, kind: str, key: str) -> Q:
    """A filter on the label in a JSON field.

    SQLite cannot look inside a JSON list, so the quoted key, a slug, is found in its text.
    """
    return Q((f"{field}__{kind}__icontains", f'"{key}"'))
