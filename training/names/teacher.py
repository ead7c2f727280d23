"""A large model marks the names in plain text, for the small one to learn from. What it has marked is cached."""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file
from tokenizers import BertWordPieceTokenizer

from ontology.arrays.hashing import word_hash
from ontology.arrays.types import Floats
from ontology.files import cache_folder
from skmt.encoder.graph import bert_graph
from skmt.process import onnx_runtime
from training.datasets.name_sets import MarkedName, MarkedText

ENGLISH_TEACHER = "dslim/bert-base-NER"

KINDS = {"PER": "person", "ORG": "organization", "LOC": "place", "MISC": "other"}
_MOST_PIECES = 254


class Teacher:
    """Any cased BERT that has CoNLL's labels: on the Hugging Face hub, or in a folder."""

    def __init__(self, repository: str | Path = ENGLISH_TEACHER) -> None:
        self._repository = repository
        name = repository.name if isinstance(repository, Path) else repository.replace("/", "-")
        self._file = cache_folder() / "training" / f"{name}.jsonl"
        self._file.parent.mkdir(exist_ok=True)
        self._cached: dict[int, list[Any]] = dict(
            map(json.loads, self._file.read_text().splitlines()) if self._file.exists() else ()
        )

    def marked(self, texts: Iterable[str]) -> Iterator[MarkedText]:
        with self._file.open("a") as file:
            for text in texts:
                if (key := word_hash(text)) not in self._cached:
                    self._cached[key] = list(self._model.names(text))
                    print(json.dumps([key, self._cached[key]]), file=file, flush=True)
                yield MarkedText(text, tuple(MarkedName(*name) for name in self._cached[key]))

    @cached_property
    def _model(self) -> "_TokenClassifier":
        if isinstance(self._repository, Path):
            return _TokenClassifier(self._repository)
        files = ["config.json", "vocab.txt", "model.safetensors"]
        return _TokenClassifier(Path(snapshot_download(self._repository, allow_patterns=files)))


class _TokenClassifier:
    def __init__(self, folder: Path) -> None:
        weights, config = load_file(folder / "model.safetensors"), json.loads((folder / "config.json").read_bytes())
        options = onnx_runtime().SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnx_runtime().InferenceSession(
            _with_all_states(bert_graph(weights, config, "vector")), options
        )
        self._tokenizer = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=False)
        self._weight, self._bias = weights["classifier.weight"], weights["classifier.bias"]
        self._labels = [config["id2label"][str(number)].partition("-")[::2] for number in range(len(self._bias))]

    def names(self, text: str) -> list[MarkedName]:
        """The model was trained on each word's first piece, so the others only lengthen that."""
        pieces = self._tokenizer.encode(text, add_special_tokens=False)
        if not pieces.ids:
            return []
        parts = np.array_split(np.array(pieces.ids), -(-len(pieces.ids) // _MOST_PIECES))
        probabilities = np.concatenate([self._probabilities(part.tolist()) for part in parts])
        names: list[MarkedName] = []
        inside, kinds = False, np.array([kind for _, kind in self._labels])
        for piece, (start, end), shares in zip(pieces.tokens, pieces.offsets, probabilities, strict=True):
            if piece.startswith("##"):
                if inside:
                    names[-1] = names[-1]._replace(end=end)
                continue
            place, kind = self._labels[shares.argmax()]
            certainty = round(float(shares[kinds == kind].sum()), 2)
            if kind and inside and (place == "I" or text[start - 1] in "'’"):
                last = names[-1]
                agreed = min(last.certainty, certainty) * (KINDS[kind] == last.kind)
                names[-1] = last._replace(end=end, certainty=agreed)
            elif kind:
                names.append(MarkedName(start, end, KINDS[kind], certainty))
            inside = bool(kind)
        return names

    def _probabilities(self, pieces: list[int]) -> Floats:
        tokens = np.array([[self._tokenizer.token_to_id("[CLS]"), *pieces, self._tokenizer.token_to_id("[SEP]")]])
        states = self._session.run(None, {"tokens": tokens, "segments": np.zeros_like(tokens)})[0][0, 1:-1]
        powers = np.exp(states @ self._weight.T + self._bias)
        shares: Floats = powers / powers.sum(axis=1, keepdims=True)
        return shares


def _with_all_states(graph: bytes) -> bytes:
    """The encoder's graph without its last step, which takes the mean of the tokens' states."""
    model = onnx.load_from_string(graph)
    states = onnx.helper.make_tensor_value_info(model.graph.node.pop().input[0], onnx.TensorProto.FLOAT, None)
    model.graph.output[0].CopyFrom(states)
    return model.SerializeToString()
