"""The results as one table, and as one plot."""

from collections.abc import Sequence
from pathlib import Path

from inference.compare.errors import CompareError, missing_library
from inference.compare.running import Result
from inference.evaluation.tables import Table, lay_out

PLOT_FORMATS = (".png", ".svg", ".pdf")


def format_results(title: str, results: Sequence[Result]) -> str:
    rows = [_row(result) for result in results if not result.error]
    columns = [name for name in (rows or [{}])[0] if any(row[name] != "" for row in rows)]
    table: Table = [columns, *([row[name] for name in columns] for row in rows)]
    return f"{title}\n\n{lay_out(table)}".strip()


def check_plot(path: Path) -> None:
    """Before the methods run, since they may take hours."""
    if path.suffix.lower() not in PLOT_FORMATS:
        raise CompareError(f"The plot's name must end in {' or '.join(PLOT_FORMATS)}.")
    if not path.parent.is_dir():
        raise CompareError(f"There is no folder {path.parent} for the plot.")
    try:
        import matplotlib  # noqa: F401
    except ModuleNotFoundError as error:
        raise CompareError(missing_library(error)) from error


def plot_results(title: str, results: Sequence[Result], path: Path) -> None:
    from matplotlib.figure import Figure

    results = [result for result in results if not result.error]
    axes = Figure((7, 0.8 + 0.3 * len(results))).subplots()
    for place, result in enumerate(results):
        measure, figure = next(iter(result.figures.items()))
        axes.hlines(place, figure["low"], figure["high"], color="#8fb3c7", linewidth=3)
        axes.plot(figure["value"], place, "o", color="#12455f")
        axes.annotate(
            f"{figure['value']:.3f}", (1.01, place), xycoords=("axes fraction", "data"), va="center"
        )
        axes.set_xlabel(f"{measure}, with its 95% interval")
    axes.set_yticks(range(len(results)), [result.method for result in results], parse_math=False)
    axes.set_ylim(len(results) - 0.5, -0.5)
    axes.set_title(title, fontsize=10, parse_math=False)
    axes.grid(axis="x", alpha=0.3)
    axes.figure.savefig(path, dpi=150, bbox_inches="tight")  # type: ignore[union-attr]


def _row(result: Result) -> dict[str, object]:
    (name, headline), *others = result.figures.items()
    gain = result.gain and "{value:+.3f} ({low:+.3f} to {high:+.3f})".format(**result.gain)
    return {
        "method": result.method,
        f"{name} (95% interval)": headline,
        "against the first": gain or "",
        "sd of seeds": "" if result.spread is None else f"{result.spread:.3f}",
        **{name: f"{figure['value']:.3f}" for name, figure in others},
        "on dev": f"{result.dev:.3f}",
        "seconds": result.seconds,
        "chosen": ",".join(f"{key}={value}" for key, value in result.chosen.items()),
    }
