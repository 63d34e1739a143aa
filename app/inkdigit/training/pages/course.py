"""What a page network learns from, and how it is followed on the way."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

import keras
import numpy as np

from inkdigit.inputs.mnist import Labelled
from inkdigit.networks.catalogue import FINDER, READER
from inkdigit.networks.network import Network
from inkdigit.page import canvas, decoding
from inkdigit.page.alphabet import CLASSES
from inkdigit.page.maps import Map
from inkdigit.training import fitting
from inkdigit.training.material import Material
from inkdigit.training.pages import epochs, locating, losses, public, sources, strips
from inkdigit.training.pages.sources import Part, Sources
from inkdigit.training.pool import VALIDATION_SEED, epoch_generator
from inkdigit.training.recipes import Recipe

_FOLLOWED = 100
_CHANCE = 0.01


def sources_of(folder: Path | None, part: Part, networks: Mapping[str, Network]) -> Sources:
    return public.load(folder, part, networks) if folder else sources.built_in(part)


def of(
    name: str, recipe: Recipe, material: Material, networks: Mapping[str, Network]
) -> fitting.Course:
    """`networks` locate the writing in real pictures."""
    own = sources_of(material.public, "training", networks)
    corrected = [
        specimen
        for text, drawing in material.numbers
        for specimen in locating.corrected(canvas.of(drawing).grey, text, networks)
    ]
    if corrected:
        own = replace(own, specimens=own.specimens | {epochs.CORRECTIONS: corrected})
    make, loss, score = _BY_NETWORK[name]
    draw = make(own, recipe.epoch_size)
    followed = samples_of(name, sources_of(material.public, "validation", networks), _FOLLOWED)
    ahead: dict[int, Future[Labelled]] = {}
    helper = ThreadPoolExecutor(1)

    def drawn(epoch: int) -> Labelled:
        """The next epoch is generated while this one is learnt."""
        for each in range(epoch, min(epoch + 1, recipe.epochs) + 1):
            if each not in ahead:
                ahead[each] = helper.submit(draw, epoch_generator(recipe.seed, each), recipe.fresh)
        return ahead.pop(epoch).result()

    def accuracy(model: keras.Model) -> float:
        return score(fitting.predict(model, followed.images), followed.labels)

    return fitting.Course(recipe.epoch_size, drawn, loss, accuracy, _CHANCE)


def samples_of(name: str, held_out: Sources, count: int) -> Labelled:
    return _BY_NETWORK[name][0](held_out, count)(np.random.default_rng(VALIDATION_SEED), 1)


def _characters_right(outputs: np.ndarray, labels: np.ndarray) -> float:
    wanted = ("".join(CLASSES[index] for index in row if index) for row in labels[:, strips.TEXT])
    read = (decoding.text_of_numbers(*decoding.parted(frames)) for frames in outputs)
    return float(
        np.mean([SequenceMatcher(None, *pair).ratio() for pair in zip(wanted, read, strict=True)])
    )


def _band_overlap(outputs: np.ndarray, targets: np.ndarray) -> float:
    found, wanted = outputs[..., Map.BAND] > 0.5, targets[..., Map.BAND] > 127
    return float(2 * np.sum(found & wanted) / (found.sum() + wanted.sum()))


_BY_NETWORK = {
    READER: (epochs.of_reader, losses.of_reader, _characters_right),
    FINDER: (epochs.of_finder, losses.of_finder, _band_overlap),
}
