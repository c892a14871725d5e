"""The reading options on the command line."""

from argparse import ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from annotations.reading.errors import BadRowError, ReadError
from annotations.reading.meanings import FLAGS
from annotations.reading.names import FIELDS
from annotations.reading.options import DATE_ORDERS, SEPARATORS, Options

HINTS = {
    "encoding": "--encoding NAME",
    "sheet": "--sheet NAME",
    "quoted": "--no-quoted if quotation marks are part of the text",
    "header_row": "--header-row N",
    "dates": "--dates dmy or --dates mdy",
    "columns": "--column FIELD=NAME, as in text=Tweet, or id= for none",
    "meanings": f"--meaning VALUE=MEANING, with a term or one of {', '.join(FLAGS)}",
}


def add_reading_flags(parser: ArgumentParser, *, labels: bool) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    add("--encoding", help="such as cp1254 or cp1256; by default UTF-8, or UTF-16 with a BOM")
    add("--sheet", help="its name or number")
    add("--separator", choices=SEPARATORS)
    add("--quoted", action=BooleanOptionalAction, help="whether quotation marks wrap cells")
    add("--header-row", type=int, metavar="N", help="0 if there is no header")
    add(
        "--column",
        dest="columns",
        action="append",
        type=_column,
        metavar="FIELD=NAME",
        help="a column's name or number; FIELD= reads none",
    )
    if not labels:
        add("--dates", choices=DATE_ORDERS, help="whether the day or the month comes first")
        return
    add(
        "--meaning",
        dest="meanings",
        action="append",
        type=_meaning,
        metavar="[FIELD:]VALUE=MEANING",
        help=f"a term, or one of {', '.join(FLAGS)}",
    )
    add("--verdict", choices=FLAGS, help="for the rows that give none")


def options_from_flags(flags: Mapping[str, Any]) -> Options:
    given = {f.name: flags[f.name] for f in fields(Options) if flags.get(f.name) is not None}
    given |= {name: dict(given.get(name, ())) for name in ("columns", "meanings")}
    return Options(**given)


def with_hint(error: ReadError) -> str:
    found = f" Found {error.found!r}." if isinstance(error, BadRowError) and error.found else ""
    return f"{error}{found} Use {HINTS[error.option]}." if error.option else f"{error}{found}"


def _column(flag: str) -> tuple[str, str]:
    field, equals, name = flag.partition("=")
    if not equals or field not in FIELDS:
        raise ArgumentTypeError(f"write FIELD=NAME, where FIELD is one of {', '.join(FIELDS)}")
    return field, name


def _meaning(flag: str) -> tuple[str, str]:
    value, _, meaning = flag.rpartition("=")
    if not value or not meaning:
        raise ArgumentTypeError("write VALUE=MEANING, as in 0=hate")
    return value, meaning
