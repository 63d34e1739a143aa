"""POST /corrections."""

import ipaddress
import logging
from typing import Literal

import msgspec
from flask import Blueprint, Response, request
from msgspec import UNSET, Raw, UnsetType

from inkdigit.errors import UserError
from inkdigit.inputs import drawing, limits
from inkdigit.inputs.drawing import Budget, Sent
from inkdigit.inputs.samples import Labelled
from inkdigit.store import corrections, leases
from inkdigit.store.corrections import Correction
from inkdigit.web import bodies, services
from inkdigit.web.admission import StoppedError
from inkdigit.web.openapi import described
from inkdigit.web.replies import reply

blueprint = Blueprint("corrections", __name__)
log = logging.getLogger(__name__)


class Receipt(msgspec.Struct):
    """`labelled_already`: the drawing is stored under another `label`, which it keeps."""

    status: Literal["stored", "labelled_already"]
    label: str | None | UnsetType = UNSET


class _Several(Sent):
    instances: Raw = drawing.ABSENT


@blueprint.post("/corrections")
@described("Offer drawings for training", Labelled, Receipt, 201, batch="corrections")
def correct() -> Response:
    shared = services.current()
    # A form on another site cannot send this type without asking first.
    if not request.is_json:
        raise UserError("not_json", "Content-Type: must be application/json", 415)
    sender = shared.settings.sign("client", _address())[:12]
    with shared.ticket() as ticket:
        body = bodies.read_body(ticket)
        _count_request(sender)
        budget, sent = Budget(ticket.reserve_pixels), bodies.parse(body, _Several)
        instances = bodies.instances_of(sent, sent.instances)
        if instances is None:
            correction = _prepared(body, budget, "body")
            ticket.end_turn()  # no page should wait for the database
            return reply(_store([correction], sender)[0], 201)
        new, refused, size = [], {}, 0
        for index, instance in enumerate(instances):
            ticket.pause()
            try:
                new.append(_prepared(instance, budget, "instance"))
                size += new[-1].size
            except StoppedError:
                raise
            except UserError as error:
                refused[index] = error.as_json()
            if size > limits.SENDER_BYTES:  # a small file can be large as a PNG
                raise corrections.share_full()
        ticket.end_turn()
        receipts = iter(_store(new, sender))
        outcomes = [refused.get(index) or next(receipts) for index in range(len(instances))]
    return reply({"corrections": outcomes}, 201)


def _count_request(sender: str) -> None:
    key = f"corrections:{sender}"
    with services.current().database.writing() as connection:
        if leases.count(connection, key) >= limits.CORRECTIONS_PER_MINUTE:
            message = (
                f"At most {limits.CORRECTIONS_PER_MINUTE} requests a minute; "
                "send several corrections in one, under instances."
            )
            raise UserError("rate_limited", message, 429)
        leases.add_one(connection, key, 60)


def _prepared(text: bytes | Raw, budget: Budget, field: str) -> Correction:
    sent = bodies.parse(text, Labelled, field)
    label = None if sent.label is None else str(sent.label)
    return corrections.prepare(label, drawing.from_json(sent, budget), sent.number)


def _store(new: list[Correction], sender: str) -> list[Receipt]:
    try:
        with services.current().database.writing() as connection:
            kept = corrections.add(connection, new, sender=sender).conflicts
    except UserError as error:
        if error.status == 429:
            log.warning("Refused sender %s at %s: %s", sender, _address(), error.message)
        raise
    return [
        Receipt("labelled_already", kept[index]) if index in kept else Receipt("stored")
        for index in range(len(new))
    ]


def _address() -> str:
    """One IPv6 customer has a whole /64 to choose addresses from."""
    try:
        address = ipaddress.ip_address(request.remote_addr or "")
    except ValueError:
        return request.remote_addr or ""
    if isinstance(address, ipaddress.IPv6Address):
        return str(address.ipv4_mapped or ipaddress.IPv6Network((int(address), 64), strict=False))
    return str(address)
