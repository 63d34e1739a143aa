"""One exported network, ready to run."""

import threading

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from inkdigit.networks.weights import Record

PROBABILITIES = "probabilities"


class Network:
    """Safe to share between threads. Create it after `fork()`, never before."""

    def __init__(self, tflite: bytes, record: Record, version: int = 1):
        self.name: str = record["model"]
        self.record = record
        self.version = version
        self._lock = threading.Lock()
        self._interpreter = Interpreter(model_content=tflite, num_threads=1)
        self._interpreter.allocate_tensors()
        signature = self._interpreter.get_signature_runner()
        (source,) = signature.get_input_details().values()
        self._input, self._shape = source["index"], tuple(source["shape"][1:3])
        self._outputs = {name: o["index"] for name, o in signature.get_output_details().items()}

    def run(self, image: np.ndarray) -> np.ndarray:
        """The probabilities for one uint8 image."""
        with self._lock:
            self._invoke(image)
            return self._output(PROBABILITIES)

    def run_each(self, images: np.ndarray) -> np.ndarray:
        return np.array([self.run(image) for image in images])

    def run_opened(self, image: np.ndarray) -> tuple[np.ndarray, dict[str, np.ndarray]]:
        """The probabilities, and the inner layers that were exported with them."""
        with self._lock:
            self._invoke(image)
            names = sorted(self._outputs.keys() - {PROBABILITIES})
            inner = {name.partition("_")[2]: self._output(name) for name in names}
            return self._output(PROBABILITIES), inner

    def _invoke(self, image: np.ndarray) -> None:
        if image.shape != self._shape:
            self._interpreter.resize_tensor_input(self._input, (1, *image.shape, 1), strict=True)
            self._interpreter.allocate_tensors()
            self._shape = image.shape
        self._interpreter.set_tensor(self._input, image[None, :, :, None] * np.float32(1 / 255))
        self._interpreter.invoke()

    def _output(self, name: str) -> np.ndarray:
        return self._interpreter.get_tensor(self._outputs[name])[0]
