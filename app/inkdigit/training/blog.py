"""The blog's form of the feed-forward network, and its two MATLAB files.

The blog feeds in pixels of 0–255 and a 1, all minus MEAN, and keeps digit 0 in the last column.
"""

import io
import zipfile
import zlib

import numpy as np
from numpy.random import Generator

from inkdigit import extras
from inkdigit.errors import UserError

MEAN = 33.277
SHAPES = {"w12": (785, 50), "w23": (51, 10)}
LARGEST_FILE = 2**20
_OCTAVE_STARTS = (b"# Created by Octave", b"# name:", b"Octave-1-")  # text, and -binary
# Our hidden kernel, hidden bias, output kernel and output bias over the blog's.
SCALES = (255.0, 1 - MEAN, 1.0, 1.0)


def to_layers(w12: np.ndarray, w23: np.ndarray) -> list[np.ndarray]:
    w23 = np.roll(w23, 1, axis=1)
    parts = (w12[:-1], w12[-1], w23[:-1], w23[-1])
    return [part * scale for part, scale in zip(parts, SCALES, strict=True)]


def to_matrices(layers: list[np.ndarray]) -> dict[str, np.ndarray]:
    parts = [layer.astype(np.float64) / scale for layer, scale in zip(layers, SCALES, strict=True)]
    return {"w12": np.vstack(parts[:2]), "w23": np.roll(np.vstack(parts[2:]), -1, axis=1)}


def export_files(keras_file: bytes) -> dict[str, bytes]:
    """Reads the weights straight from the Keras archive, so that no TensorFlow is needed."""
    extras.require("train", "Exporting MATLAB files")
    import h5py

    with zipfile.ZipFile(io.BytesIO(keras_file)) as archive:
        stored = io.BytesIO(archive.read("model.weights.h5"))
    with h5py.File(stored) as file:
        layers = [
            file[f"layers/{layer}/vars/{index}"][()]
            for layer in ("dense", "dense_1")
            for index in (0, 1)
        ]
    return {f"{name}.mat": write_mat(matrix) for name, matrix in to_matrices(layers).items()}


def pack(w12: bytes, w23: bytes) -> bytes:
    """Checks the two files, and keeps only their numbers."""
    return read_mat("w12", w12).tobytes() + read_mat("w23", w23).tobytes()


def unpack(packed: bytes) -> list[np.ndarray]:
    w12, w23 = np.split(np.frombuffer(packed), [np.prod(SHAPES["w12"])])
    return [w12.reshape(SHAPES["w12"]), w23.reshape(SHAPES["w23"])]


def initial_layers(rng: Generator) -> list[np.ndarray]:
    return to_layers(*(rng.random(shape) for shape in SHAPES.values()))


def write_mat(matrix: np.ndarray) -> bytes:
    from scipy.io import savemat

    file = io.BytesIO()
    savemat(file, {"data": matrix})
    return file.getvalue()


def read_mat(name: str, content: bytes) -> np.ndarray:
    extras.require("train", "Importing MATLAB files")
    from scipy.io import loadmat, matlab, whosmat

    rows, columns = SHAPES[name]
    problem = f'it holds no {rows}×{columns} matrix of finite numbers under the key "data"'
    try:
        if content.startswith(_OCTAVE_STARTS):
            problem = "it has one of Octave's own formats; save it with -v7"
        elif len(content) > LARGEST_FILE:
            problem = "it is larger than 1 MiB, and so more than that matrix"
        # The listing comes first: a small compressed file can hold a huge matrix.
        elif {("data", (rows, columns), kind) for kind in ("double", "single")} & set(
            whosmat(io.BytesIO(content))
        ):
            matrix = loadmat(io.BytesIO(content), variable_names=["data"])["data"]
            if matrix.dtype.kind == "f" and np.abs(matrix).max() < 1e30:
                return np.asarray(matrix, np.float64)
    except NotImplementedError:
        problem = "it has MATLAB's v7.3 format; save it with -v7"
    except ValueError, TypeError, OSError, IndexError, zlib.error, matlab.MatReadError:
        problem = "it is no MATLAB file, or it is damaged; save it with -v7"
    raise UserError("invalid_weights", f"{name}: {problem}", 400, name)
