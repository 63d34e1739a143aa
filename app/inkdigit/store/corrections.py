"""Drawings with the label that someone gave them. They count only once approved."""

import base64
import json
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

import cv2
import numpy as np
from sqlalchemy import Connection, delete, func, insert, select, update

from inkdigit.digit import pictures
from inkdigit.digit.normal_form import rescale
from inkdigit.digit.normalising import normalise
from inkdigit.errors import UserError, located
from inkdigit.inputs import drawing, limits, samples
from inkdigit.inputs.drawing import Drawing
from inkdigit.inputs.files import Picture
from inkdigit.networks.weights import digest
from inkdigit.store.database import Database, as_dict
from inkdigit.store.tables import corrections

_KEPT_SIDE = 96
_HELD_OUT = 5  # one in so many is never trained on
_PAGE = 1000


class Correction(NamedTuple):
    digest: str
    label: int | None
    form: bytes
    drawing: dict[str, Any]

    @property
    def is_held_out(self) -> bool:
        return int(self.digest, 16) % _HELD_OUT == 0


def prepare(label: str | None, drawn: Drawing) -> Correction:
    """Keeps the strokes or the cropped ink, and never the file or its metadata."""
    digit = samples.digit_of(label)
    kept = _cropped(drawn) if isinstance(drawn, Picture) else _strokes(drawn)
    form = None if kept is None else normalise(drawing.from_builtins(kept))
    if kept is None or form is None:
        raise UserError("blank_drawing", "the drawing is blank")
    return Correction(digest(form.tobytes()), digit, form.tobytes(), kept)


def add(connection: Connection, new: list[Correction], approved: bool = False) -> int:
    """Returns how many were not there yet. What is approved already stays as it is."""
    unseen = {correction.digest: correction for correction in new}
    digests = list(unseen)
    for start in range(0, len(digests), _PAGE):
        query = select(corrections.c.digest, corrections.c.approved)
        for known, is_approved in connection.execute(
            query.where(corrections.c.digest.in_(digests[start : start + _PAGE]))
        ).all():
            label = unseen.pop(known).label
            if not is_approved:
                connection.execute(
                    update(corrections)
                    .where(corrections.c.digest == known)
                    .values(label=label, approved=approved)
                )
    most = limits.CORRECTIONS if approved else limits.PENDING_CORRECTIONS
    if unseen and count(connection, approved, most) + len(unseen) > most:
        state = "approved" if approved else "waiting for review"
        raise UserError("corrections_full", f"At most {most:,} corrections can be {state}.", 429)
    if unseen:
        shared = {"approved": approved, "created": time.time()}
        connection.execute(insert(corrections), [c._asdict() | shared for c in unseen.values()])
    return len(unseen)


def import_samples(
    database: Database, found: Iterable[samples.Sample], approved: bool
) -> dict[str, int]:
    """All or nothing."""
    new = []
    for sample in islice(found, limits.IMPORT_SAMPLES + 1):
        with located(sample.place):
            new.append(prepare(sample.label, sample.drawing))
    if not 0 < len(new) <= limits.IMPORT_SAMPLES:
        raise UserError("sample_count", f"file: expected 1 to {limits.IMPORT_SAMPLES:,} samples")
    with database.writing() as connection:
        added = add(connection, new, approved)
    return {"added": added, "known": len(new) - added}


def count(connection: Connection, approved: bool, most: int) -> int:
    """Stops at `most`, so that a page costs the same however many there are."""
    rows = select(corrections.c.id).where(corrections.c.approved == approved).limit(most).subquery()
    return connection.execute(select(func.count()).select_from(rows)).scalar_one()


def listing(
    connection: Connection, approved: bool, before: int | None, most: int
) -> list[dict[str, Any]]:
    query = select(corrections.c.id, corrections.c.label, corrections.c.form).where(
        corrections.c.approved == approved
    )
    query = query.where(corrections.c.id < before) if before else query
    return [
        as_dict(row)
        for row in connection.execute(query.order_by(corrections.c.id.desc()).limit(most))
    ]


def change(connection: Connection, ids: list[int], **values: Any) -> int:
    return connection.execute(
        update(corrections).where(corrections.c.id.in_(ids)).values(**values)
    ).rowcount


def remove(connection: Connection, ids: list[int]) -> int:
    return connection.execute(delete(corrections).where(corrections.c.id.in_(ids))).rowcount


def each(database: Database, approved: bool = True) -> Iterator[Correction]:
    columns = [corrections.c[name] for name in ("id", *Correction._fields)]
    query = (
        select(*columns)
        .where(corrections.c.approved == approved)
        .order_by(corrections.c.id)
        .limit(_PAGE)
    )
    last = 0
    while True:
        with database.reading() as connection:
            rows = connection.execute(query.where(corrections.c.id > last)).all()
        if not rows:
            return
        yield from (Correction(*row[1:]) for row in rows)
        last = rows[-1].id


def export_lines(database: Database, approved: bool = True) -> Iterator[str]:
    for correction in each(database, approved):
        label = None if correction.label is None else str(correction.label)
        yield json.dumps({"label": label, **correction.drawing}, separators=(",", ":")) + "\n"


def _strokes(drawn: list[np.ndarray]) -> dict[str, Any]:
    if sum(map(len, drawn)) > limits.CORRECTION_POINTS:
        message = f"strokes: a correction may have at most {limits.CORRECTION_POINTS:,} points"
        raise UserError("too_many_points", message, 413)
    return {"strokes": [stroke.tolist() for stroke in drawn]}


def _cropped(picture: Picture) -> dict[str, Any] | None:
    ink = pictures.crop_ink(picture.pixels)
    if ink is None:
        return None
    if max(ink.shape) > _KEPT_SIDE + 2:
        ink = cv2.normalize(
            np.pad(rescale(ink, _KEPT_SIDE / max(ink.shape)), 1), ink, 255, 0, cv2.NORM_INF
        )
    # Ink that is bare already, as in an export, is kept as it is: importing it again adds nothing.
    pixels = picture.pixels
    if pixels.ndim == 2 and np.subtract(pixels.shape, ink.shape).max() <= 4 and not pixels[0].any():
        ink = pixels if max(pixels.shape) <= _KEPT_SIDE + 2 else ink
    return {"image": base64.b64encode(cv2.imencode(".png", ink)[1].tobytes()).decode()}
