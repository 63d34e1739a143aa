"""Inkdigit reads handwritten digits."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from flask import Flask

    from inkdigit.settings import Settings


def create_app(settings: "Settings | None" = None) -> "Flask":
    # Imported here, so that the command line and the trainer do not load the web stack.
    from inkdigit.settings import Settings
    from inkdigit.web.factory import build

    return build(settings or Settings.from_environment())
