"""Commands that run the server."""

import logging
import os
import signal

import click

from inkdigit.cli.common import cores, silence_litert
from inkdigit.settings import Settings

_MOST_DEFAULT_WORKERS = 8


def _address(host: str, port: int) -> str:
    name = "127.0.0.1" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{port}"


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

    def announce(port: int) -> None:
        address = _address(host, port)
        # A token that the operator set is theirs to keep out of logs.
        admin = f"{address}/admin" if settings.admin_token else _sign_in_link(address, token)
        click.echo(f"Draw a digit:  {address}/\nAdmin:         {admin}")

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

    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger("inkdigit").setLevel(logging.INFO)
    running = Worker(Settings.from_environment(), parent)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: running.stop())
    running.run()


@click.command()
@click.option("--url", default="http://127.0.0.1:8000", help="Where the server is.")
@click.option("--bare", is_flag=True, help="Print the token alone, for scripts.")
def token(url: str, bare: bool) -> None:
    """Show the admin sign-in link."""
    secret = Settings.from_environment().token
    click.echo(secret if bare else _sign_in_link(url.rstrip("/"), secret))
