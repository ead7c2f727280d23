"""Vectors of single words, in which a word lies near its translations."""

from collections.abc import Sequence

import numpy as np
import onnx
from tokenizers import Tokenizer

from ontology.arrays.hashing import word_hash
from ontology.arrays.types import Vectors
from ontology.files import cache_folder
from ontology.text.vectors import unit_rows
from skmt.encoder.fetching import fetch
from skmt.encoder.models import MULTILINGUAL_ENCODER
from skmt.process import onnx_runtime

_AT_ONCE = 64


class WordEncoder:
    """The product's graph reads one text a call. Words of equally many pieces need no padding, and go together."""

    def __init__(self) -> None:
        fetch(MULTILINGUAL_ENCODER, None)
        prepared = MULTILINGUAL_ENCODER.prepared()
        assert prepared
        self._tokenizer = Tokenizer.from_buffer(prepared.tables["tokenizer"].tobytes())
        self._tokenizer.no_padding()
        model = onnx.load_from_string(prepared.tables["graph"].tobytes())
        for value in (*model.graph.input, *model.graph.output):
            value.type.tensor_type.shape.dim[0].dim_param = "words"
        onnxruntime = onnx_runtime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(model.SerializeToString(), options)

    def vectors(self, words: Sequence[str]) -> Vectors:
        """Shape (words, 384), each of length 1. They are kept in the cache, for the next run with these words."""
        kept = cache_folder() / f"word-vectors-{word_hash(' '.join([MULTILINGUAL_ENCODER.version, *words])):x}.npy"
        if not kept.exists():
            np.save(kept, self._encoded(words))
        return unit_rows(np.load(kept))

    def _encoded(self, words: Sequence[str]) -> Vectors:
        pieces = [self._tokenizer.encode(word).ids for word in words]
        lengths = np.array(list(map(len, pieces)))
        vectors = np.empty((len(words), MULTILINGUAL_ENCODER.width), np.float32)
        for length in np.unique(lengths):
            rows = np.flatnonzero(lengths == length)
            for some in np.array_split(rows, -(-len(rows) // _AT_ONCE)):
                tokens = np.array([pieces[row] for row in some], np.int64)
                vectors[some] = self._session.run(None, {"tokens": tokens, "segments": np.zeros_like(tokens)})[0]
        return vectors
