"""From the pages of a document to its numbers and tables."""

from collections.abc import Iterable, Mapping

from inkdigit.inputs.drawing import Drawing
from inkdigit.inputs.files import Spend
from inkdigit.networks.catalogue import default_network
from inkdigit.networks.network import Network
from inkdigit.page import canvas, stages, trust
from inkdigit.page.describing import Describer
from inkdigit.page.formats import Format
from inkdigit.page.results import DEFAULT_THRESHOLD, Reading

_STATUSES = ("blank", "no_number", "ok", "uncertain")  # a document has the last of its pages'


def read(
    pages: Iterable[Drawing],
    networks: Mapping[str, Network],
    kind: Format | None = None,
    threshold: float = DEFAULT_THRESHOLD,
    classifier: Network | None = None,
    spend: Spend | None = None,
) -> Reading:
    """Holds one page at a time. `spend` is told of pixels to be drawn, and may refuse."""
    classifier = classifier or default_network(networks)

    def of_page(drawing: Drawing, page: int) -> Reading:
        made = stages.run(canvas.of(drawing, spend), networks, classifier)
        trust.set_aside(made.evidence)
        return Describer(made, page, kind, threshold).reading()

    return joined(of_page(drawing, page) for page, drawing in enumerate(pages, 1))


def joined(pages: Iterable[Reading]) -> Reading:
    """The reading of a document whose pages were read one by one."""
    whole = Reading("blank", "", [], [], [], [], [])
    for page in pages:
        whole.status = max(whole.status, page.status, key=_STATUSES.index)
        whole.lines += page.lines
        whole.numbers += page.numbers
        whole.unread += page.unread
        whole.pages += page.pages
        whole.tables += page.tables
    whole.text = "\n".join(line.text for line in whole.lines)
    if whole.status == "ok" and any(each.kind == "unknown" for each in whole.unread):
        whole.status = "uncertain"
    return whole
