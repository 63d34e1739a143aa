"""The sockets that the server listens on."""

import os
import socket
import struct
from contextlib import suppress
from pathlib import Path

from inkdigit.errors import UserError

SILENCE_SECONDS = 20  # below the 30 after which gunicorn kills a worker without threads


def listen(host: str, port: int) -> socket.socket:
    """Binding it ourselves gives one clear line where gunicorn would retry and log."""
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise UserError("cannot_listen", f"Cannot listen on {host} port {port}: {cause}") from None
    _drop_silent_clients(listener)
    return listener


def drop_silent_clients_of_inherited_listeners() -> None:
    """gunicorn has no setting for this, and does not show an application its listeners."""
    for descriptor in Path("/dev/fd").iterdir():
        # Most are no sockets.
        with suppress(OSError):
            inherited = socket.socket(fileno=int(descriptor.name))
            try:
                if inherited.getsockopt(socket.SOL_SOCKET, socket.SO_ACCEPTCONN):
                    _drop_silent_clients(inherited)
            finally:
                inherited.detach()


def _drop_silent_clients(listener: socket.socket) -> None:
    """Connections inherit these options, which frees a thread whose client has gone silent."""
    for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
        listener.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", SILENCE_SECONDS, 0))
