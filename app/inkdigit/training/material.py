"""What a training learns from besides the data that ships with the package."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from inkdigit.digit.digits import NOT_A_DIGIT
from inkdigit.digit.normalising import normalise
from inkdigit.errors import UserError, located
from inkdigit.inputs import mnist
from inkdigit.inputs.drawing import Drawing
from inkdigit.inputs.mnist import Labelled
from inkdigit.inputs.samples import digit_of, read_path
from inkdigit.networks.catalogue import READER, digit_models
from inkdigit.training import digit_data
from inkdigit.training.recipes import SHIPPED


@dataclass(frozen=True)
class Material:
    digits: Labelled = field(default_factory=lambda: digit_data.stack([], []))
    numbers: list[tuple[str, Drawing]] = field(default_factory=list)  # text and ink
    public: Path | None = None  # a folder of public sets and typefaces

    def plus(self, other: Material) -> Material:
        digits = mnist.join(self.digits, other.digits)
        return Material(digits, self.numbers + other.numbers, self.public or other.public)


def from_files(model: str, files: Iterable[Path], public: Path | None) -> Material:
    samples = [sample for file in files for sample in read_path(file)]
    if model in digit_models() and public and not SHIPPED[model].cutouts:
        raise UserError("invalid_value", f"{model} learns nothing from --sources")
    if model not in digit_models():
        if samples and model != READER:
            raise UserError("invalid_value", f"{model} learns nothing from labelled samples")
        if unlabelled := [sample.place for sample in samples if not sample.label]:
            raise UserError("invalid_label", f"{unlabelled[0]}: label: expected a number's text")
        return Material(numbers=[(s.label or "", s.drawing) for s in samples], public=public)
    forms, labels = [], []
    for sample in samples:
        with located(sample.place):
            digit = digit_of(sample.label)
        if (form := normalise(sample.drawing)) is not None:
            forms.append(form)
            labels.append(NOT_A_DIGIT if digit is None else digit)
    return Material(digit_data.stack(forms, labels), public=public)
