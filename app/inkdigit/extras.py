"""The optional parts of an installation, and what to say when one is missing."""

from importlib.util import find_spec
from typing import Literal

from inkdigit.errors import UserError

Extra = Literal["train", "postgres", "redis", "fast"]

MODULES: dict[Extra, tuple[str, ...]] = {
    "train": ("tensorflow", "keras", "scipy", "sklearn", "matplotlib", "h5py", "rich"),
    "postgres": ("psycopg",),
    "redis": ("redis",),
    "fast": ("gunicorn_h1c",),
}


def has(extra: Extra) -> bool:
    """Imports nothing, so a server may ask about TensorFlow."""
    return all(map(find_spec, MODULES[extra]))


def require(extra: Extra, purpose: str) -> None:
    """`purpose` starts the message, as in "Retraining"."""
    if not has(extra):
        raise missing(extra, purpose)


def missing(extra: Extra, purpose: str) -> UserError:
    return UserError(
        "missing_extra",
        f'{purpose} needs the extra "{extra}". In Inkdigit\'s folder, run: '
        f'pip install ".[{extra}]"',
        503,
    )
