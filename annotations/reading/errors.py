"""What can be wrong with a file, or with one of its rows."""

from collections.abc import Callable, Sequence


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogues. The pages translate it; this package cannot."""
    return message


class ReadError(ValueError):
    """The file cannot be read any further. `option` names the choice that would settle it."""

    def __init__(
        self, message: str, option: str = "", choices: Sequence[str] = (), **values: object
    ) -> None:
        self.message, self.option, self.choices = message, option, choices
        self.values = values
        super().__init__(self.cause())

    def cause(self, translate: Callable[[str], str] = str) -> str:
        return translate(self.message) % (self.values | {"choices": ", ".join(self.choices)})


class BadRowError(ReadError):
    """One row is lost. A cause may be stored, so only `found` ever quotes the row."""

    def __init__(
        self, field: str, message: str, option: str = "", found: object = None, **values: object
    ) -> None:
        self.field = field
        self.found = "" if found is None else printable(str(found)[:60])
        super().__init__(message, option, (), **values)

    def cause(self, translate: Callable[[str], str] = str) -> str:
        return ": ".join(filter(None, (self.field, super().cause(translate))))


def printable(text: str) -> str:
    """With its lone surrogates spelt out, since they cannot be printed or stored."""
    return text.encode(errors="backslashreplace").decode()
