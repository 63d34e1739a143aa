"""How a training runs against the store. The command line and the worker both come through here."""

from collections.abc import Mapping
from dataclasses import replace

from inkdigit.digit.digits import NOT_A_DIGIT
from inkdigit.digit.normalising import normalise
from inkdigit.networks.catalogue import READER, digit_models
from inkdigit.networks.network import Network
from inkdigit.networks.weights import Weights
from inkdigit.store import corrections, versions
from inkdigit.store.database import Database
from inkdigit.store.live import LiveNetworks
from inkdigit.training import digit_data, fitting, run
from inkdigit.training.material import Material
from inkdigit.training.recipes import Recipe


def approved(database: Database, model: str, held_out: bool) -> Material:
    """The corrections that `model` trains on, or those that are held out to judge it."""
    if model in digit_models():
        chosen = [c for c in corrections.approved_digits(database) if c.is_held_out == held_out]
        labels = (NOT_A_DIGIT if c.digit is None else c.digit for c in chosen)
        return Material(digit_data.stack((normalise(c.drawing) for c in chosen), labels))
    if model != READER and not held_out:
        return Material()
    numbers = corrections.approved_numbers(database)
    return Material(numbers=[(c.text, c.drawing) for c in numbers if c.is_held_out == held_out])


def train(
    database: Database | None,
    model: str,
    recipe: Recipe,
    parent: int | Weights | None,
    material: Material,
    watcher: fitting.Watcher,
    resume: bytes | None,
) -> Weights:
    """`parent` is the number of a stored version, or weights from elsewhere."""
    number = parent if isinstance(parent, int) else None
    live: Mapping[str, Network] | None = None
    start = None if isinstance(parent, int) else parent
    if database:
        live = LiveNetworks(database)
        with database.reading() as connection:
            start = versions.load(connection, model, number) if number else start
    weights = run.train(model, recipe, start, material, watcher, resume, live)
    return replace(weights, record=weights.record | {"parent": number})
