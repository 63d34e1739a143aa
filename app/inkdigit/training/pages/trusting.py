"""Fits the weights by which `page.trust` turns evidence into a confidence."""

from collections.abc import Mapping

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from inkdigit.networks.network import Network
from inkdigit.page.evidence import Evidence
from inkdigit.page.trust import UNFITTED, Weights
from inkdigit.training.pages import sources, validation
from inkdigit.training.pages.sources import Sources
from inkdigit.training.pages.validation import Known

_SEED = (0, 2)  # other pages than those that the gate and the record score
_PAGES = 1500
_STIFFNESS = 1.0  # draws each weight towards its unfitted value


def fit(held_out: Sources, networks: Mapping[str, Network]) -> Weights:
    found = validation.outcomes(pages_of(held_out), networks)
    evidence = np.array([each.evidence for each in found], float).reshape(-1, len(Evidence._fields))
    return weights_for(evidence, np.array([each.is_right for each in found], bool))


def pages_of(held_out: Sources) -> list[Known]:
    """Generated pages and real pictures, by writers whom the networks have not seen."""
    rng = np.random.default_rng(_SEED)
    pages = validation.generated(rng, held_out, _PAGES)
    pages += validation.generated(rng, sources.built_in("validation"), _PAGES // 3)
    pages += validation.drawn(rng, held_out, _PAGES)
    return pages + [validation.of_specimen(s) for each in held_out.specimens.values() for s in each]


def weights_for(evidence: np.ndarray, is_right: np.ndarray) -> Weights:
    start = np.array([[each.get(name, 0) for name in Evidence._fields] for each in UNFITTED])

    def surprise(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(start.shape)
        factors = expit(evidence @ weights.T)
        chances = factors.prod(axis=1).clip(1e-9, 1 - 1e-9)
        loss = -np.log(np.where(is_right, chances, 1 - chances)).sum()
        slopes = ((1 - factors).T * (chances - is_right) / (1 - chances)) @ evidence
        moved = weights - start
        return loss + _STIFFNESS * np.sum(moved**2), (slopes + 2 * _STIFFNESS * moved).ravel()

    fitted = minimize(surprise, start.ravel(), jac=True).x.reshape(start.shape).round(4)
    return [dict(zip(Evidence._fields, each, strict=True)) for each in fitted.tolist()]
