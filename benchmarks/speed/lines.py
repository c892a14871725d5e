"""A line of the table: a figure, its peer's, and whether it meets its target."""

from typing import NamedTuple


class Line(NamedTuple):
    work: str
    ours: str
    peer: str = ""
    ratio: str = ""
    target: str = ""
    met: str = ""

    def __str__(self) -> str:
        return f"| {' | '.join(self)} |"


HEADING = f"{Line('Work', 'Hakem', 'Peer', 'Ratio', 'Target', 'Met')}\n{'|---' * 6}|"


def figure(work: str, ours: float, unit: str) -> Line:
    return Line(work, _show(ours, unit))


def under(work: str, ours: float, unit: str, limit: float) -> Line:
    target = f"under {limit:,g} {unit}".strip()
    return Line(work, _show(ours, unit), target=target, met=_yes(ours < limit))


def beside(work: str, ours: float, peer: float, unit: str, times: float | None = None) -> Line:
    """A unit that ends in `/s` is a rate. Any other is a cost, so less is better."""
    ratio = ours / peer if unit.endswith("/s") else peer / ours
    line = Line(work, _show(ours, unit), _show(peer, unit), _show(ratio, "") + "×")
    return line._replace(target=f"{times:g}×", met=_yes(ratio >= times)) if times else line


def _show(value: float, unit: str) -> str:
    return f"{value:,.0f} {unit}".strip() if value >= 100 else f"{value:.3g} {unit}".strip()


def _yes(is_met: bool) -> str:
    return "yes" if is_met else "**no**"
