"""Refuse text that the chosen encoding has garbled. Nothing here chooses another."""

import codecs

import regex

from annotations.reading.errors import BadRowError, ReadError, gettext_noop

WRONG_ENCODING = gettext_noop(
    "The text is not in %(encoding)s. Choose its encoding: utf-8 for most files, cp1254 from"
    " Turkish Windows, cp1256 from Arabic Windows."
)
NOT_TEXT = gettext_noop(
    "This is not CSV, TSV, xlsx or JSON, or it is UTF-16 and its encoding must be chosen."
)
SAVED_GARBLED = gettext_noop(
    "The text was garbled before this file was saved. Import the original file instead."
)

_LOST = "\N{REPLACEMENT CHARACTER}"
_BOMS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_STRAY_BYTE = regex.compile("[\udc80-\udcff]")
# Every other byte of Latin or Arabic text in UTF-16.
_HIGH_BYTE = regex.compile(r"[\x00\x06]")
# How UTF-8 starts Turkish and Arabic letters, punctuation and emoji.
_UTF8_LEAD = regex.compile(rb"[\xc2-\xc5\xd8\xd9\xe2\xf0]")
_ARABIC = r"[\u0600-\u06ff\u200e\u200f]"
_ODD = regex.compile(
    r"[\x80-\x9fýþðÝÞÐ]"  # Turkish read as Western
    r"|(?=[À-ÿĞğİıŞş]{0,20}[À-ÆÈ-Õá-æ])[À-ÿĞğİıŞş]{3,}"  # Arabic read as Turkish or Western
    rf"|(?<=[A-Za-zçü]){_ARABIC}|{_ARABIC}(?=[A-Za-zçü])"  # Turkish read as Arabic
)


def check_opening(raw: bytes, text: str, encoding: str) -> None:
    if len(_HIGH_BYTE.findall(text)) * 5 > len(text) or raw.startswith(
        (b"PAR1", b"%PDF", b"PK\x03\x04")
    ):
        raise ReadError(NOT_TEXT, "encoding")
    if encoding.startswith(("utf-16", "utf-32")):
        is_wrong = bool(raw) and b"\0" not in raw
    elif encoding.startswith("utf"):
        is_wrong = len(_STRAY_BYTE.findall(text)) * 2 > _beyond_ascii(text) and _is_widespread(text)
    else:
        is_wrong = raw.startswith(_BOMS) or _is_garbled(text, encoding)
    if is_wrong:
        raise ReadError(WRONG_ENCODING, "encoding", encoding=_name(encoding))


def check_cell(field: str, cell: str, encoding: str) -> None:
    """A file may be sound at its start only, as when two were joined."""
    if not cell.isascii() and (
        _STRAY_BYTE.search(cell) or (not encoding.startswith("utf") and _is_garbled(cell, encoding))
    ):
        raise BadRowError(field, WRONG_ENCODING, "encoding", encoding=_name(encoding))


def check_not_saved_garbled(field: str, cell: str) -> None:
    """A spreadsheet that opened a file in the wrong encoding saves the damage as sound text."""
    if cell.isascii():
        return
    is_lost = cell.count(_LOST) > 1 and cell.replace(_LOST, "").isascii()
    if is_lost or any(_was_utf8(cell, each) for each in ("cp1252", "cp1254", "cp1256")):
        raise BadRowError(field, SAVED_GARBLED)


def _was_utf8(text: str, encoding: str) -> bool:
    try:
        raw = text.encode(encoding)
        raw.decode()
    except UnicodeError:
        return False
    return bool(_UTF8_LEAD.search(raw))


def _is_widespread(text: str) -> bool:
    """One damaged row among sound ones is only a bad row."""
    lines = text.splitlines()
    damaged = sum(bool(_STRAY_BYTE.search(line)) for line in lines)
    return damaged > 1 or len(lines) <= 2


def _is_garbled(text: str, encoding: str) -> bool:
    raw = text.encode(encoding, "surrogateescape" if _STRAY_BYTE.search(text) else "replace")
    as_utf8 = raw.decode(errors="surrogateescape")
    if _UTF8_LEAD.search(raw) and len(_STRAY_BYTE.findall(as_utf8)) * 10 < _beyond_ascii(as_utf8):
        return True
    odd = sum(map(len, _ODD.findall(text)))
    return odd > 1 and odd * 4 > _beyond_ascii(text)


def _beyond_ascii(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _name(encoding: str) -> str:
    return encoding.removesuffix("-sig")
