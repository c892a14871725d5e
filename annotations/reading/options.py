from collections.abc import Mapping
from dataclasses import dataclass, field

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|"}
DATE_ORDERS = ("dmy", "mdy")


@dataclass(frozen=True)
class Options:
    """What a person has said about a file. The rest is taken from the file, where it is plain."""

    encoding: str = ""
    sheet: str = ""
    separator: str = ""  # a key of SEPARATORS
    quoted: bool | None = None  # whether quotation marks wrap cells, or are part of the text
    header_row: int | None = None  # 0 if there is no header
    dates: str = ""  # one of DATE_ORDERS
    # By field: a column's name or number, or "" to read none.
    columns: Mapping[str, str] = field(default_factory=dict)
    # By "value", or by "field:value" where columns use one value differently.
    meanings: Mapping[str, str] = field(default_factory=dict)
    verdict: str = ""  # the meaning of a row that gives none
