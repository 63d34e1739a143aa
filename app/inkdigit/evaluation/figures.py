"""The figures of `inkdigit evaluate` and of the study."""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure

Series = Mapping[str, tuple[Sequence[float], Sequence[float]]]

matplotlib.rcParams.update(
    {
        "font.size": 9,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "inkdigit",
    }
)


def as_svg(figure: Figure) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return file.getvalue()


def _panels(count: int, columns: int, size: tuple[float, float]) -> tuple[Figure, list[Axes]]:
    columns = max(min(count, columns), 1)
    rows = max(-(-count // columns), 1)
    figure = Figure((max(columns * size[0], 3), rows * size[1] + 0.3), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def lines(panels: Mapping[str, Series], x_label: str, y_label: str, **axis_settings: Any) -> Figure:
    figure, axes = _panels(len(panels), 2, (6.4 if len(panels) == 1 else 4.4, 3))
    for axis, (title, series) in zip(axes, panels.items(), strict=True):
        for name, (x, y) in series.items():
            axis.plot(x, y, label=name, marker="o" if len(x) <= 12 else None, markersize=3)
        axis.set(title=title, xlabel=x_label, ylabel=y_label, **axis_settings)
        axis.grid(alpha=0.25)
        if len(series) > 1:
            axis.legend(frameon=False)
    return figure


def confusions(matrices: Mapping[str, np.ndarray]) -> Figure:
    figure, axes = _panels(len(matrices), 2, (4.3, 4.1))
    for axis, (title, matrix) in zip(axes, matrices.items(), strict=True):
        axis.imshow(matrix, cmap="Blues", norm=PowerNorm(0.35))
        for row, column in np.argwhere(matrix).tolist():
            colour = "white" if matrix[row, column] > 0.25 * matrix.max() else "black"
            axis.text(
                column, row, matrix[row, column], ha="center", va="center", color=colour, size=7
            )
        axis.set(
            title=title, xlabel="Answer", ylabel="True digit", xticks=range(10), yticks=range(10)
        )
    return figure


def gallery(
    images: Sequence[np.ndarray], captions: Sequence[str], title: str = "", columns: int = 10
) -> Figure:
    figure, axes = _panels(len(images), columns, (0.9, 1.05))
    for axis, image, caption in zip(axes, images, captions, strict=True):
        axis.imshow(image, cmap="gray_r", interpolation="none")
        axis.set_title(caption, size=8)
        axis.set_axis_off()
    figure.suptitle(title)
    return figure


def predicted_against_true(labels: np.ndarray, predicted: np.ndarray) -> Figure:
    """A prediction of -1 stands for "unrecognisable"."""
    figure, (axis,) = _panels(1, 1, (8, 3))
    samples = np.arange(1, len(labels) + 1)
    axis.scatter(samples, labels, 70, facecolors="none", edgecolors="tab:blue", label="True")
    axis.scatter(samples, predicted, 22, "tab:red", marker="x", label="Predicted")
    axis.set_yticks(range(-1, 10), ["none", *"0123456789"])
    axis.set(xlabel="Sample", ylabel="Digit")
    figure.legend(loc="outside upper right", ncols=2, frameon=False)
    return figure


def error_against_acceptance(confidences: np.ndarray, right: np.ndarray) -> Figure:
    accepted = np.arange(1, len(right) + 1)
    errors = np.cumsum(~right[np.argsort(-confidences)]) / accepted
    curve = {"": ((100 * accepted / len(right)).tolist(), (100 * errors).tolist())}
    return lines(
        {"": curve}, "Answers accepted, the most confident first (%)", "Error among them (%)"
    )
