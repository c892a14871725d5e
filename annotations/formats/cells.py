"""A row's values as the cells of a table."""

import re
from typing import Any

from annotations.formats.record import json_text

# Spreadsheets skip leading blanks, and some take the full-width signs too.
_STARTS_A_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]").match


def cell_text(value: Any) -> str:
    return "" if value is None else value if isinstance(value, str) else json_text(value)


def guarded(cell: str) -> str:
    return f"'{cell}" if _STARTS_A_FORMULA(cell) else cell
