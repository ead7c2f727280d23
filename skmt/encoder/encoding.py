"""Runs the models: vectors for passages and questions, and a passage's score as the answer to a question."""

import logging
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import numpy as np

from ontology.arrays.container import Compiled
from ontology.arrays.types import Floats
from ontology.errors import SkmtError
from ontology.text.vectors import unit_rows
from skmt.encoder.models import MULTILINGUAL_ENCODER, Model
from skmt.encoder.passages import passages_of
from skmt.process import onnx_runtime

_log = logging.getLogger(__name__)
ALIGNMENT = Path(__file__).with_name("data") / "alignment.npy"
"""Shape (width, width): it carries the multilingual encoder's vectors into the English one's space."""
_MOST_THREADS = 4
_opening = threading.Lock()


class Transformer:
    """Threads may share one."""

    def __init__(self, model: Model, prepared: Compiled) -> None:
        from tokenizers import Tokenizer

        onnxruntime = onnx_runtime()
        self.model = model
        self._tokenizer = Tokenizer.from_buffer(prepared.tables["tokenizer"].tobytes())
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(model.most_tokens)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        graph = prepared.tables["graph"].tobytes()
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        # The session would keep this second copy of the weights, only to try another provider with.
        self._session.disable_fallback()
        self._session._model_bytes = None
        self._threads = ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1))
        self._alignment = np.load(ALIGNMENT).astype(np.float32) if model == MULTILINGUAL_ENCODER else None

    def vectors(self, texts: Sequence[str]) -> Floats:
        """Shape (texts, width), each of length 1. Those of both encoders can be compared with each other."""
        own = self.own_vectors(texts)
        return own if self._alignment is None else unit_rows(own @ self._alignment)

    def own_vectors(self, texts: Sequence[str]) -> Floats:
        return unit_rows(np.array(list(map(self._run, texts)), np.float32).reshape(-1, self.model.width))

    def query_vector(self, query: str) -> Floats:
        """A query that is too long for the model is read in parts."""
        parts = [query[start:end] for start, end in passages_of(query)] or [query]
        return unit_rows(self.vectors(parts).sum(axis=0))

    def scores(self, question: str, texts: Sequence[str]) -> Floats:
        """Logits, from about -11 for a text on another subject to 11 for a plain answer."""
        return np.array(list(self._threads.map(partial(self._run, question), texts)), np.float32).reshape(-1)

    def _run(self, text: str, second: str | None = None) -> Floats:
        encoding = self._tokenizer.encode(text, second)
        inputs = {"tokens": np.array([encoding.ids], np.int64), "segments": np.array([encoding.type_ids], np.int64)}
        output: Floats = self._session.run(None, inputs)[0][0]
        return output


def transformer(model: Model) -> Transformer:
    with _opening:
        return _opened(model, str(model.folder))


def transformer_if_present(model: Model) -> Transformer | None:
    """A search never waits for a download."""
    with suppress(SkmtError):
        return transformer(model)
    if model.folder.exists():
        _warn_once(f"The model {model.name} is damaged, so answers are less exact. Run `skmt models fetch`.")
    return None


@cache
def _opened(model: Model, folder: str) -> Transformer:
    if (prepared := model.prepared()) is None:
        raise SkmtError(f"The model in {folder} is missing or damaged. Run `skmt models fetch`.")
    return Transformer(model, prepared)


@cache
def _warn_once(message: str) -> None:
    _log.warning("%s", message)
