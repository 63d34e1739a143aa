"""`inkdigit.predict` and `inkdigit.read`: the shipped networks, with no server and no store."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from inkdigit import answering
from inkdigit.answering import Prediction
from inkdigit.errors import located
from inkdigit.inputs.sources import Source, pages_of
from inkdigit.networks.catalogue import LazyNetworks
from inkdigit.page.results import Reading

_NETWORKS = LazyNetworks()


def predict(
    source: Source,
    *,
    model: str | None = None,
    threshold: float | None = None,
    number: bool = False,
) -> Prediction:
    """Reads one digit.

    `source` is a path, a file's bytes, a binary file, a Pillow image, a NumPy array of pixels or a
    list of strokes. An answer whose confidence is below `threshold` is "uncertain". With `number`,
    the answer's `number` holds the reading of ink that is more than one digit, and is else None.

    Raises `inkdigit.UserError` for a source or an option that cannot be used.
    """
    read_number = answering.reader(_NETWORKS, model=model) if number else None
    answer = answering.predictor(_NETWORKS, model=model, threshold=threshold, number=read_number)
    with _naming(source):
        return answer(pages_of(source).only_page())


def read(
    source: Source,
    *,
    format: str | int | None = None,
    threshold: float | None = None,
    model: str | None = None,
) -> Reading:
    """Reads the numbers and tables on every page.

    `source` is as for `predict`. `format` checks each line: a length, "postal", "card" or "cn_id".
    A number whose confidence is below `threshold` is "uncertain".

    Raises `inkdigit.UserError` for a source or an option that cannot be used.
    """
    answer = answering.reader(_NETWORKS, format=format, threshold=threshold, model=model)
    with _naming(source):
        return answer(pages_of(source))


@contextmanager
def _naming(source: Source) -> Iterator[None]:
    is_path = isinstance(source, str | os.PathLike)
    with located(str(source)[:300]) if is_path else nullcontext():
        yield
