"""An evaluation as plain-text tables."""

from collections.abc import Iterator, Sequence

from inference.evaluation.figures import Figure
from inference.evaluation.measures import Section

Table = Sequence[Sequence[object]]


def format_report(report: Section) -> str:
    languages = report["languages"]
    parts = ({"all languages": report["overall"]} if len(languages) > 1 else {}) | languages
    blocks = []
    for name, part in parts.items():
        title = f"{report['file']}: {report['split']} rows, {name}, {part['posts']:,} posts"
        blocks += [f"{title}\n{'=' * len(title)}", *map(lay_out, _tables(part))]
    return "\n\n".join(blocks)


def _tables(part: Section) -> Iterator[Table]:
    for name, scheme in part.get("schemes", {}).items():
        yield _classes(f"Scheme: {name}", scheme)
        names = list(scheme["classes"])
        rows = [
            [true, *(row.get(n, 0) for n in names)] for true, row in scheme["confusion"].items()
        ]
        yield [["true \\ predicted", *names], *rows]
    spans = part.get("spans", {})
    by_class = {
        "Spans, by character": spans.get("characters_by_category"),
        "Spans, exact (seqeval)": spans.get("seqeval"),
        "Targets": part.get("targets"),
        "Groups": part.get("groups"),
    }
    yield from (_classes(title, figures) for title, figures in by_class.items() if figures)
    single = {
        "Spans: character F1, any category": spans.get("character_f1"),
        "Spans: mean character F1 per post": spans.get("mean_character_f1"),
        "Intensity: RMSE": part.get("intensity", {}).get("rmse"),
        "Intensity: Pearson": part.get("intensity", {}).get("pearson"),
        **{f"Calibration error: {k}": v for k, v in part.get("calibration_error", {}).items()},
    }
    yield [["Measure", "value (95% interval)"], *(pair for pair in single.items() if pair[1])]
    if alarms := part.get("false_alarms"):
        rows = [[name, each["rate"], each["posts"]] for name, each in alarms.items()]
        yield [["Harmless posts that mention", "flagged", "posts"], *rows]


def _classes(title: str, figures: Section) -> Table:
    return [
        [title, "precision", "recall", "F1", "support"],
        *([name, *each.values()] for name, each in figures["classes"].items()),
        ["macro", "", "", figures["macro_f1"], ""],
        ["micro", "", "", figures["micro_f1"], ""],
    ]


def lay_out(table: Table) -> str:
    cells = [[_cell(value) for value in row] for row in table]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in cells)


def _cell(value: object) -> str:
    if isinstance(value, dict) and value.keys() == Figure.__annotations__.keys():
        return "{value:.3f} ({low:.3f}-{high:.3f})".format(**value)
    return str(value)
