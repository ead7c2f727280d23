"""Concept vectors are stored as signed bytes, since only their direction matters."""

import numpy as np
from numpy.typing import NDArray


def quantised(vectors: NDArray[np.float32], steps: int = 127) -> NDArray[np.int8]:
    """Keep each row's direction, with its largest component at `steps`."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-12)
    rounded: NDArray[np.int8] = np.rint(vectors * (steps / largest)).astype(np.int8)
    return rounded


def restored(vectors: NDArray[np.int8]) -> NDArray[np.float32]:
    """Unit rows, or zeros."""
    rows = vectors.astype(np.float32)
    rows /= np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1)[:, None]
    return rows
