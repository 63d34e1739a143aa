"""Commands that run the server."""

import ipaddress
import logging
import os
import signal
import sys

import click

from inkdigit import extras
from inkdigit.cli.common import cores, silence_litert
from inkdigit.settings import Settings

_MOST_DEFAULT_WORKERS = 8


def _address(host: str, bound: str, port: int) -> str:
    """A link that opens on this machine. `bound` is the address that `host` stood for."""
    address = ipaddress.ip_address(bound)
    if address.is_unspecified:
        host = "::1" if address.version == 6 else "127.0.0.1"
    elif address.is_loopback and host != "localhost":
        host = bound  # on loopback, other names are refused
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def _start_logging() -> None:
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("inkdigit").setLevel(logging.INFO)


def _sign_in_link(address: str, token: str) -> str:
    from urllib.parse import quote

    # Browsers keep the fragment to themselves, so the token stays out of request logs.
    return f"{address}/admin#token={quote(token, safe='')}"


@click.command()
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000)
@click.option(
    "--workers", type=click.IntRange(1), help="Web workers.  [default: one a core, up to 8]"
)
def serve(host: str, port: int, workers: int | None) -> None:
    """Start the web server and the training worker."""
    from inkdigit.web import server
    from inkdigit.worker.loop import python_command

    settings = Settings.from_environment()
    token = settings.token

    def announce(bound: str, port: int) -> None:
        address = _address(host, bound, port)
        admin = f"{address}/admin  (`inkdigit token --url {address}` shows the sign-in link)"
        # Output that is not a terminal ends up in logs. A token that was set is not ours to show.
        if sys.stdout.isatty() and not settings.admin_token:
            admin = _sign_in_link(address, token)
        click.echo(
            f"Draw a digit:  {address}/\nRead sheets:   {address}/sheets\nAdmin:         {admin}"
        )

    _start_logging()
    silence_litert()
    command = python_command("inkdigit.cli", "worker", "--parent", os.getpid())
    server.serve(
        settings, host, port, workers or min(cores(), _MOST_DEFAULT_WORKERS), command, announce
    )


@click.command()
@click.option("--parent", type=int, hidden=True)
def worker(parent: int | None) -> None:
    """Start a training worker on its own."""
    from inkdigit.worker.loop import Worker

    extras.require("train", "The training worker")
    _start_logging()
    running = Worker(Settings.from_environment(), parent)
    is_under_nohup = signal.getsignal(signal.SIGHUP) == signal.SIG_IGN
    for number in (signal.SIGTERM, signal.SIGINT, *([] if is_under_nohup else [signal.SIGHUP])):
        signal.signal(number, lambda *_: running.stop())
    running.run()


@click.command()
@click.option("--url", default="http://127.0.0.1:8000", help="Where the server is.")
@click.option("--bare", is_flag=True, help="Print the token alone, for scripts.")
def token(url: str, bare: bool) -> None:
    """Show the admin sign-in link."""
    secret = Settings.from_environment().token
    click.echo(secret if bare else _sign_in_link(url.rstrip("/"), secret))
