"""A folder that `datasets.load_dataset` reads: Parquet files, described by the card's header."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from annotations.formats.output import PARTS, Output
from annotations.formats.record import Record, columns, scheme_column
from annotations.label import TERM_FIELDS

SPLITS = {"train": "train", "dev": "validation", "test": "test"}
GROUP_BYTES = 2 * 2**20

_NAMES = pa.list_(pa.string())
_SPAN = {"start": pa.int32(), "end": pa.int32(), "category": pa.string()}
_LABEL = {
    "verdict": pa.string(),
    "hate": pa.bool_(),
    "offensive": pa.bool_(),
    "spans": pa.list_(pa.struct(_SPAN)),
    **dict.fromkeys(TERM_FIELDS, _NAMES),
    "intensity": pa.float64(),
}
_SCORED = {
    "spans": pa.list_(pa.struct(_SPAN | {"score": pa.float64()})),
    "scores": pa.struct({"hate": pa.float64(), "offensive": pa.float64()}),
}
_TYPES = {
    **_LABEL,
    **dict.fromkeys(("by_model", "synthetic", "unanimous", "audited"), pa.bool_()),
    scheme_column("general-targets"): _NAMES,
    "prediction": pa.struct(_LABEL | _SCORED),
}


class _Part:
    """One Parquet file, written a row group at a time."""

    def __init__(self, path: Path, schema: pa.Schema) -> None:
        path.parent.mkdir(exist_ok=True)
        self.writer = pq.ParquetWriter(path, schema)
        self.rows: list[dict[str, Any]] = []
        self.size = 0

    def add(self, record: Record) -> None:
        self.rows.append(record.row)
        self.size += len(record.line)
        if self.size >= GROUP_BYTES:
            self._flush()

    def close(self) -> None:
        if self.rows:
            self._flush()
        self.writer.close()

    def _flush(self) -> None:
        self.writer.write_table(pa.Table.from_pylist(self.rows, self.writer.schema))
        self.rows, self.size = [], 0


def write(records: Iterable[Record], output: Output) -> None:
    schema = pa.schema({name: _TYPES.get(name, pa.string()) for name in columns(output.schemes)})
    parts: dict[tuple[str, str], _Part] = {}
    with ExitStack() as stack:
        for record in output.unerased(records):
            if (key := (record.state, record.split)) not in parts:
                part = _Part(output.path / _file(*key), schema)
                parts[key] = stack.enter_context(closing(part))
            parts[key].add(record)

    configs = {
        name or "default": files
        for state, name in PARTS.items()
        if (files := _data_files(state, [split for split in SPLITS if (state, split) in parts]))
    }
    output.metadata = {
        "task_categories": ["text-classification", "token-classification"],
        "configs": [{"config_name": name, "data_files": files} for name, files in configs.items()],
        "dataset_info": [{"config_name": name, "features": _features(schema)} for name in configs],
    }
    output.notes.append(
        "Read it with `datasets.load_dataset(FOLDER)`. The split `dev` is called `validation`."
        " Votes and predictions, if any, are the configs `votes` and `predictions`."
    )


def _file(state: str, split: str) -> str:
    return f"{PARTS[state] or 'data'}/{SPLITS[split]}.parquet"


def _data_files(state: str, splits: Sequence[str]) -> list[dict[str, str]]:
    return [{"split": SPLITS[split], "path": _file(state, split)} for split in splits]


def _features(fields: Iterable[pa.Field]) -> list[dict[str, Any]]:
    return [{"name": each.name} | _feature(each.type) for each in fields]


def _feature(kind: pa.DataType) -> dict[str, Any]:
    if pa.types.is_struct(kind):
        return {"struct": _features(kind)}
    if pa.types.is_list(kind):
        [item] = _feature(kind.value_type).values()
        return {"list": item}
    return {"dtype": "float64" if pa.types.is_float64(kind) else str(kind)}
