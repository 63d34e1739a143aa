"""A trained network as it is stored: for Keras, for LiteRT, and the record of its making."""

import hashlib
import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from inkdigit.resources import MODELS

Record = dict[str, Any]


@dataclass(frozen=True)
class Weights:
    model: str
    keras: bytes
    tflite: bytes
    record: Record

    def files(self) -> dict[str, bytes]:
        record = (json.dumps(self.record, indent=1) + "\n").encode()
        contents = {"keras": self.keras, "tflite": self.tflite, "json": record}
        return {f"{self.model}.{suffix}": content for suffix, content in contents.items()}

    @classmethod
    def load(cls, model: str, folder: Path = MODELS) -> Weights:
        keras, tflite, record = (
            (folder / f"{model}.{suffix}").read_bytes() for suffix in ("keras", "tflite", "json")
        )
        return cls(model, keras, tflite, json.loads(record))


@cache
def shipped_models() -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in MODELS.glob("*.tflite")))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def shipped_record(model: str) -> Record:
    return json.loads((MODELS / f"{model}.json").read_bytes())
