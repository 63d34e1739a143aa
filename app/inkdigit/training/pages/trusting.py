"""Fits the weights by which `page.trust` turns evidence into a confidence."""

from collections.abc import Mapping

import numpy as np
from sklearn.linear_model import LogisticRegression

from inkdigit.inputs.files import Picture
from inkdigit.networks.network import Network
from inkdigit.page.alphabet import WORD
from inkdigit.page.trust import UNFITTED, Evidence
from inkdigit.training.pages import sources, validation
from inkdigit.training.pages.sources import Sources
from inkdigit.training.pages.validation import Known

_SEED = (0, 2)  # other pages than those that the gate and the record score
_PAGES = 1200


def fit(held_out: Sources, networks: Mapping[str, Network]) -> dict[str, float]:
    """On generated pages and real numbers by writers whom the networks have not seen."""
    rng = np.random.default_rng(_SEED)
    pages = validation.generated(rng, held_out, _PAGES)
    pages += validation.generated(rng, sources.built_in("validation"), _PAGES // 2)
    # Real words, in which any number that is read is a mistake.
    lines = held_out.specimens.get("register_lines", [])
    pages += [Known(Picture(each.grey), []) for each in lines if each.label == WORD]
    real = [held_out.specimens.get(name, []) for name in ("register_numbers", "weather_cells")]
    pages += [validation.of_specimen(each) for specimens in real for each in specimens]
    found = validation.outcomes(pages, networks)
    rights = [each.is_right for each in found]
    if len(set(rights)) < 2:
        return UNFITTED
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    model.fit(np.array([each.evidence for each in found], float), rights)
    return dict(zip(Evidence._fields, model.coef_[0].round(4).tolist(), strict=True))
