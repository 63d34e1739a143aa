"""From the pages of a document to its numbers and tables."""

from collections.abc import Callable, Iterable, Mapping

from inkdigit.inputs.drawing import Drawing
from inkdigit.inputs.files import Picture
from inkdigit.networks.network import Network
from inkdigit.page import numbers
from inkdigit.page.formats import Format
from inkdigit.page.results import DEFAULT_THRESHOLD, Character, Line, Number, Page, Reading, Status


def read(
    pages: Iterable[Drawing],
    networks: Mapping[str, Network],
    kind: Format | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    classifier: Network | None = None,
    spend: Callable[[int], None] | None = None,
) -> Reading:
    """Holds one page at a time. `spend` is told of pixels to be drawn, and may refuse."""
    whole = Reading("blank", "", [], [], [], [], [])
    for page, drawing in enumerate(pages, 1):
        found = numbers.read(drawing, networks, kind, threshold, classifier, spend)
        size = [0, 0]
        if isinstance(drawing, Picture):
            size = [round(side / drawing.scale) for side in drawing.pixels.shape[1::-1]]
        whole.pages.append(Page(size[0], size[1], 0))
        whole.status = "no_number" if found.status != "blank" else whole.status
        for line in found.lines:
            status: Status = "ok" if line.confidence >= threshold else "uncertain"
            characters = [Character(c.text, c.confidence, c.box) for c in line.characters]
            place = (line.text, status, line.confidence, page, line.box)
            whole.lines.append(Line(*place, characters, line.valid, line.problem, line.doubtful))
            whole.numbers.append(Number(*place))
    whole.text = "\n".join(line.text for line in whole.lines)
    if whole.lines:
        whole.status = "ok" if all(line.status == "ok" for line in whole.lines) else "uncertain"
    return whole
