"""Where the files that ship with the package are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# A wheel carries these folders inside the package; a checkout keeps them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "models").is_dir() else _PACKAGE.parents[1]

MODELS = _ROOT / "models"
STATIC = _ROOT / "static"
TEMPLATES = _ROOT / "templates"
MNIST = _PACKAGE / "data" / "mnist.npz"
