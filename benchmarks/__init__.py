"""Times each feature beside its baselines, in one run. See docs/speed.md."""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
# The tests' generators of inputs and their server harness serve here too.
sys.path.insert(0, str(ROOT / "tests"))
