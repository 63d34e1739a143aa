"""Which networks there are, and which one answers."""

from collections.abc import Iterator, Mapping
from functools import cache

from inkdigit.errors import UserError
from inkdigit.networks.network import Network
from inkdigit.networks.weights import Weights, shipped_models, shipped_record

READER = "linereader"
FINDER = "inkfinder"


@cache
def digit_models() -> tuple[str, ...]:
    """The most accurate first, by the shipped weights' validation scores."""
    records = [shipped_record(name) for name in shipped_models()]
    records = [record for record in records if record["task"] == "digits"]
    records.sort(key=lambda record: -record["validation"]["mnist"])
    return tuple(record["model"] for record in records)


def default_network(networks: Mapping[str, Network]) -> Network:
    return networks[digit_models()[0]]


def digit_network(
    networks: Mapping[str, Network], name: str | None, field: str = "model"
) -> Network:
    if name is None:
        return default_network(networks)
    if name not in digit_models():
        message = f"{field}: unknown model {name[:40]!r}; choose one of {', '.join(digit_models())}"
        raise UserError("unknown_model", message, 400, field)
    return networks[name]


class LazyNetworks(Mapping[str, Network]):
    """Loads each network when it is first asked for. This class loads the shipped weights."""

    def __init__(self) -> None:
        self._loaded: dict[str, Network] = {}

    def load(self, name: str) -> Network:
        weights = Weights.load(name)
        return Network(weights.tflite, weights.record)

    def __getitem__(self, name: str) -> Network:
        if name not in self._loaded:
            self._loaded[name] = self.load(name)
        return self._loaded[name]

    def __iter__(self) -> Iterator[str]:
        return iter(shipped_models())

    def __len__(self) -> int:
        return len(shipped_models())
