"""Lines that the finder took for writing, but that the rest of the page speaks against."""

import numpy as np

from inkdigit.page.finding import PAGE_SIDE
from inkdigit.page.layout import Line
from inkdigit.page.sheets import Sheet

_RIM = 0.08  # of a page's width


def without_debris(sheet: Sheet, lines: list[Line]) -> list[Line]:
    """Beside real lines, drops what is tiny, faint, or cut off by the picture's edge."""
    lines = [line for line in lines if not _is_at_rim(sheet, line, lines)]
    if len(lines) < 2:
        return lines
    height, width = sheet.dark.shape
    strengths = [float(np.percentile(sheet.dark.take(line.marks.places), 80)) for line in lines]
    is_cut = [
        min(line.left, line.top, width - 1 - line.right, height - 1 - line.bottom) <= 1
        for line in lines
    ]
    weights = [
        len(line.marks.places) * strength / (1 + 9 * cut)
        for line, strength, cut in zip(lines, strengths, is_cut, strict=True)
    ]
    main = int(np.argmax(weights))

    def is_debris(index: int) -> bool:
        line, size = lines[index], lines[index].height / lines[main].height
        is_short = line.end - line.start < 1.2 * line.height
        faintness = strengths[index] / max(strengths[main], 1)
        if is_cut[index] and (is_short or size < 0.7):
            return True
        return faintness < (0.55 if is_short else 0.3) or size < (0.5 if is_short else 0.25)

    return [line for index, line in enumerate(lines) if index == main or not is_debris(index)]


def _is_at_rim(sheet: Sheet, line: Line, lines: list[Line]) -> bool:
    """A lone stick at the side of a page, in no column with other lines: an edge, or a thumb."""
    width = sheet.dark.shape[1]
    if (
        sheet.strokes
        or min(sheet.dark.shape) <= PAGE_SIDE
        or line.end - line.start > 0.6 * line.height
    ):
        return False
    return (line.right < _RIM * width or line.left > (1 - _RIM) * width) and not any(
        other.left <= line.right
        and line.left <= other.right
        and other.end - other.start > 0.6 * other.height
        for other in lines
    )
