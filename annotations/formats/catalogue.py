"""The formats, by the name that the command takes."""

from collections.abc import Iterable
from dataclasses import dataclass
from pkgutil import resolve_name

from annotations.formats.output import Output
from annotations.formats.record import Record


@dataclass(frozen=True)
class Format:
    title: str
    writer: str  # by name, so that listing the formats does not load pyarrow
    suffix: str = ""  # none for a folder
    has_columns: bool = True  # so it can hold class schemes

    @property
    def is_folder(self) -> bool:
        return not self.suffix

    def write(self, records: Iterable[Record], output: Output) -> None:
        resolve_name(f"annotations.formats.{self.writer}")(records, output)


FORMATS = {
    "jsonl": Format("JSON Lines", "jsonl:write", ".jsonl"),
    "csv": Format("CSV", "comma_separated:write", ".csv"),
    "xlsx": Format("Excel", "workbook:write", ".xlsx"),
    "huggingface": Format("Hugging Face", "huggingface:write"),
    "conll-bio": Format("CoNLL (BIO)", "conll:write_bio", has_columns=False),
    "conll-io": Format("CoNLL (IO)", "conll:write_io", has_columns=False),
    "hatecat-bio": Format("HATECAT-TR (BIO)", "hatecat:write_detection", has_columns=False),
    "hatecat-io": Format("HATECAT-TR (IO)", "hatecat:write_categories", has_columns=False),
    "label-studio": Format("Label Studio", "label_studio:write", ".json"),
}
