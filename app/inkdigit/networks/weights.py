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

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{self.model}.keras").write_bytes(self.keras)
        (folder / f"{self.model}.tflite").write_bytes(self.tflite)
        (folder / f"{self.model}.json").write_text(json.dumps(self.record, indent=1) + "\n")

    @classmethod
    def load(cls, model: str, folder: Path = MODELS) -> "Weights":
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
