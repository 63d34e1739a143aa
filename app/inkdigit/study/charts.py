"""The report's charts. Each has one panel, narrow enough to be read on a phone."""

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure

from inkdigit.evaluation import figures

_INCHES = (3.8, 3.0)


def narrow(figure: Figure) -> Figure:
    figure.set_size_inches(_INCHES)
    return figure


def lines(
    panels: Mapping[str, figures.Series], x_label: str, y_label: str, **axis_settings: Any
) -> dict[str, Figure]:
    """A chart for each panel, by its caption."""
    return {
        caption: narrow(figures.lines({"": series}, x_label, y_label, **axis_settings))
        for caption, series in panels.items()
    }
