"""Chooses the text of a number from what the reader saw in each of its cuts."""

import numpy as np

from inkdigit.page import decoding, grammar
from inkdigit.page.alphabet import CLASSES, CURRENCY, GAP, INDEX, KIND, NUMBER
from inkdigit.page.cuts import Cut, Span
from inkdigit.page.pieces import HALF_A_DIGIT, Letter, Piece


def best_texts(spans: list[Span]) -> list[Piece]:
    """Each cut proposes a text, and the one that all cuts find likeliest is taken."""
    proposals, cases = [], []
    for span in spans:
        windows = [span.window(cut) for cut in span.cuts]
        own: dict[str, list[Letter]] = {}
        for letters in map(_letters_in, windows):
            text = "".join(letter.name for letter in letters)
            if not own or any(map(str.isdigit, text)):
                own.setdefault(text, letters)
        if max(map(_plausibility, own)) < 1:
            own |= _second_guesses(next(iter(own.values())))
        proposals.append(own)
        cases += [(window.spelt, text) for text in own for window in windows]
    chances, used, pieces = decoding.chances_of(cases), 0, []
    for span, own in zip(spans, proposals, strict=True):
        table = chances[used : (used := used + len(own) * len(span.cuts))].reshape(len(own), -1)
        priors = np.array([[_plausibility(text)] for text in own])
        table = table * priors / (1 - (table * (1 - priors)).sum(axis=0)).clip(grammar.RAREST)
        best = int(table.sum(axis=1).argmax())
        pieces.append(_number(span, [*own.values()][best], (table[best] * span.apart).tolist()))
    return pieces


def _plausibility(names: str) -> float:
    return grammar.plausibility(names.replace(CURRENCY, ""))


def _letters_in(cut: Cut) -> list[Letter]:
    return [
        Letter(name, cut.distance((start + end) / 2), chance, cut.spelt[start:end].max(axis=0))
        for name, start, end, chance in decoding.sightings(cut.spelt)
        if name != GAP
    ]


def _second_guesses(letters: list[Letter]) -> dict[str, list[Letter]]:
    """The text with one of its least certain characters left out, or taken for its runner-up.

    A hand whose 1 leans like a slash writes it so every time, so those are all tried together.
    """
    guesses = []
    for index in np.argsort([letter.chance for letter in letters])[:4].tolist():
        letter = letters[index]
        ranked = np.argsort(-letter.options[: INDEX[GAP]])
        runners = [i for i in ranked if i and CLASSES[i] != letter.name][:2]
        others = [
            [letter._replace(name=CLASSES[i], chance=float(letter.options[i]))] for i in runners
        ]
        guesses += [letters[:index] + other + letters[index + 1 :] for other in [[], *others]]
    guesses.append([each._replace(name="1") if each.name == "/" else each for each in letters])
    texts = {"".join(letter.name for letter in guess): guess for guess in guesses}
    return {text: guess for text, guess in texts.items() if _plausibility(text) == 1}


def _number(span: Span, letters: list[Letter], chances: list[float]) -> Piece:
    run, names = span.run, [letter.name for letter in letters]
    if not any(map(str.isdigit, names)):
        return Piece("unknown", run.part(span.start, max(span.end, span.start + 1)), [], chances)
    reach = HALF_A_DIGIT * run.height
    start = 0 if span.start < 0 else max(letters[0].distance - reach, 0)
    end = run.length if span.end > run.length else letters[-1].distance + reach
    kept = [
        letter._replace(distance=letter.distance - start)
        for letter in letters
        if letter.name != CURRENCY
    ]
    # A closing point changes no value, and the X of an identity number looks like a times sign.
    while kept[-1].name in ".,":
        kept.pop()
    if len(kept) > 8 and kept[-1].name == "×" and all(each.name.isdigit() for each in kept[:-1]):
        kept[-1] = kept[-1]._replace(name="X")
    part = run.part(start, max(end, start + reach))
    numeric = float(np.mean([_least_numeric(letters, cut) for cut in span.cuts]))
    return Piece(
        "number", part, kept, chances, numeric, span.is_amended, span.is_flawed, span.beside_word
    )


def _least_numeric(letters: list[Letter], cut: Cut) -> float:
    frames = [cut.frame(letter.distance) for letter in letters if letter.name.isdigit()]
    return float(cut.kinds[:, KIND[NUMBER]].take(frames, mode="clip").min())
