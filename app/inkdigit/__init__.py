"""Inkdigit reads handwritten digits, numbers and tables."""

from importlib import import_module
from typing import TYPE_CHECKING

from inkdigit.errors import UserError

if TYPE_CHECKING:
    from flask import Flask

    from inkdigit.answering import Prediction
    from inkdigit.library import predict, read
    from inkdigit.page.results import Reading
    from inkdigit.settings import Settings
else:

    def __getattr__(name: str) -> object:
        """The library loads at its first use, so that the command starts without NumPy."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("inkdigit.library"), name)

    def __dir__() -> list[str]:
        return __all__


__all__ = ["Prediction", "Reading", "UserError", "create_app", "predict", "read"]


def create_app(settings: Settings | None = None) -> Flask:
    # Imported here, so that the command line and the trainer do not load the web stack.
    from inkdigit.settings import Settings
    from inkdigit.web.factory import build

    return build(settings or Settings.from_environment())
