"""What a training run does. Free of TensorFlow, so that the admin page can check a recipe."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from msgspec.structs import replace

from inkdigit.errors import UserError, invalid

Share = Annotated[float, Meta(ge=0, le=1)]


class Recipe(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    optimiser: Literal["muon", "adam", "sgd", "full_batch"]
    epochs: Annotated[int, Meta(ge=1, le=100_000)]  # iterations, for the full batch
    learning_rate: Annotated[float, Meta(gt=0, le=10)]
    batch_size: Annotated[int, Meta(ge=1, le=4096)] = 128
    seed: Annotated[int, Meta(ge=0, lt=2**31)] = 0
    loss: Literal["cross_entropy", "squared_error"] = "cross_entropy"
    momentum: Annotated[float, Meta(ge=0, lt=1)] = 0.9
    decay: Share = 0  # of the rate, per step of SGD
    cooling: Share = 0  # if set, a full batch's rate rises from 0, and falls over this last share
    weight_decay: Share = 0
    epoch_size: Annotated[int, Meta(ge=500, le=200_000)] = 55_000
    hold: Share = 0  # how far the result is drawn back to the weights that it started from
    bfloat16: bool = False  # faster where the processor has it, and far slower elsewhere
    # Shares of an epoch. MNIST and corrections make up the rest.
    styles: Annotated[float, Meta(ge=0, le=0.6)] = 0
    cutouts: Annotated[float, Meta(ge=0, le=0.3)] = 0
    non_digits: Annotated[float, Meta(ge=0, le=0.3)] = 0
    noise: Share = 0  # of MNIST's share
    warp: Annotated[float, Meta(ge=0, le=2)] = 0
    fresh: Annotated[float, Meta(gt=0, le=1)] = 1  # of the generated samples, made anew each epoch


SHIPPED = {
    "feedforward": Recipe(
        "shipped", "adam", 100, 0.01, 256, weight_decay=0.015,
        epoch_size=100_000, styles=0.32, noise=0.05, warp=0.4, fresh=0.1,
    ),
    "bpcnn": Recipe(
        "shipped", "muon", 120, 0.012, 256, weight_decay=0.015,
        epoch_size=100_000, styles=0.3, noise=0.04, warp=0.75, fresh=0.1,
    ),
    "deepcnn": Recipe(
        "shipped", "muon", 80, 0.0018, 128, weight_decay=0.05,
        epoch_size=100_000, styles=0.2, cutouts=0.18, non_digits=0.18, noise=0.15, warp=1,
        fresh=0.2,
    ),
    "linereader": Recipe(
        "shipped", "muon", 200, 0.0014, 16, weight_decay=0.05, epoch_size=4_000, fresh=0.5,
    ),
    "inkfinder": Recipe(
        "shipped", "muon", 50, 0.001, 12, weight_decay=0.05, epoch_size=3_000, fresh=0.3,
    ),
}  # fmt: skip
PAPER = Recipe("paper", "sgd", 30, 0.1, momentum=0.8, decay=0.001)
BLOG = Recipe("blog", "full_batch", 2000, 5.0)
QUICK = Recipe("quick", "muon", 40, 0.012, 256, weight_decay=0.03, warp=0.65)
_OTHERS = {"feedforward": (PAPER, BLOG), "bpcnn": (QUICK, PAPER), "deepcnn": (PAPER,)}
FINE_TUNE = "fine-tune"
# These lack the real writing that the shipped weights learnt from, and would forget it unless held.
_PAGE_FINE_TUNES: dict[str, dict[str, Any]] = {
    "linereader": {"epochs": 8, "epoch_size": 1000, "learning_rate": 0.0003, "hold": 0.4},
    "inkfinder": {"epochs": 4, "hold": 0.5},
}


def presets(model: str) -> dict[str, Recipe]:
    """The recipes that suit a network, the default first."""
    if model not in SHIPPED:
        raise UserError("unknown_model", f"model: choose one of {', '.join(SHIPPED)}", 400, "model")
    shipped = SHIPPED[model]
    fine_tune = replace(
        shipped,
        name=FINE_TUNE,
        epochs=6,
        epoch_size=shipped.epoch_size // 5,
        learning_rate=round(shipped.learning_rate / 20, 9),
        warp=shipped.warp / 2,
        fresh=0.5,
    )
    if model in _PAGE_FINE_TUNES:
        fine_tune = replace(fine_tune, **_PAGE_FINE_TUNES[model])
    return {recipe.name: recipe for recipe in (fine_tune, shipped, *_OTHERS.get(model, ()))}


def build(model: str, name: str, changes: dict[str, Any]) -> Recipe:
    """A preset with the user's changes, checked. A change to None is no change."""
    changes = {key: value for key, value in changes.items() if value is not None}
    if "iterations" in changes:
        changes["epochs"] = changes.pop("iterations")
    choices = presets(model)
    if name not in choices:
        message = f"recipe: for {model}, choose one of {', '.join(choices)}"
        raise UserError("unknown_recipe", message, 400, "recipe")
    try:
        return msgspec.convert(msgspec.to_builtins(choices[name]) | changes, Recipe)
    except msgspec.ValidationError as error:
        raise invalid(error) from None
