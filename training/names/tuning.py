"""Makes a teacher for a language that has none, by fine-tuning a DistilBERT on a few thousand marked sentences."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch
from huggingface_hub import snapshot_download
from safetensors.numpy import load_file, save_file
from tokenizers import BertWordPieceTokenizer
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ontology.arrays.hashing import word_hash
from ontology.arrays.types import Floats
from ontology.files import cache_folder
from training.datasets.name_sets import MarkedText
from training.names.teacher import KINDS

_LABELS = ["O", *(f"{place}-{kind}" for kind in KINDS for place in "BI")]
_AS_IN_BERT = {
    "distilbert.": "", "transformer.": "encoder.", "q_lin": "self.query", "k_lin": "self.key", "v_lin": "self.value",
    "out_lin": "output.dense", "sa_layer_norm": "attention.output.LayerNorm", "ffn.lin1": "intermediate.dense",
    "ffn.lin2": "output.dense", "output_layer_norm": "output.LayerNorm",
}  # fmt: skip
_CONFIG = {"hidden_size": 768, "num_hidden_layers": 6, "num_attention_heads": 12, "layer_norm_eps": 1e-12}
_ROUNDS, _AT_ONCE, _RATE = 3, 24, 1.5e-4
_FROZEN = ("embeddings.", "encoder.layer.0.", "encoder.layer.1.")
_IGNORED = -100


def tuned(repository: str, texts: Sequence[MarkedText]) -> Path:
    """A folder that `Teacher` reads. It is kept in the cache."""
    folder = cache_folder() / "training" / f"{repository.replace('/', '-')}-{len(texts)}"
    if not (folder / "model.safetensors").exists():
        source = Path(snapshot_download(repository, allow_patterns=["vocab.txt", "model.safetensors"]))
        weights, tokenizer = _weights(source), BertWordPieceTokenizer(str(source / "vocab.txt"), lowercase=False)
        _fit(weights, [_example(each, tokenizer) for each in texts])
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copy(source / "vocab.txt", folder)
        (folder / "config.json").write_text(json.dumps(_CONFIG | {"id2label": dict(enumerate(_LABELS))}))
        save_file({name: each.detach().numpy() for name, each in weights.items()}, folder / "model.safetensors")
    return folder


def kinds_alone(folder: Path, phrases: Sequence[str]) -> Floats:
    """Shape (phrases, kinds): the tuned model's probabilities for each one's second word. They are cached."""
    kept = folder / f"kinds-{word_hash(' '.join(phrases)):x}.npy"
    if not kept.exists():
        torch.set_num_threads(1)
        weights = {
            name: torch.tensor(each).bfloat16() for name, each in load_file(folder / "model.safetensors").items()
        }
        tokenizer = BertWordPieceTokenizer(str(folder / "vocab.txt"), lowercase=False)
        pieces = [tokenizer.encode(phrase).ids for phrase in phrases]
        lengths, shares = np.array(list(map(len, pieces))), np.empty((len(phrases), len(_LABELS)), np.float32)
        for rows in (np.flatnonzero(lengths == length) for length in np.unique(lengths)):
            for some in np.array_split(rows, len(rows) // 256 + 1):
                shares[some] = _scores(torch.tensor([pieces[row] for row in some]), weights)[:, 2].float().softmax(1)
        np.save(kept, shares[:, 1::2] + shares[:, 2::2])
    found: Floats = np.load(kept)
    return found


def _weights(source: Path) -> dict[str, Tensor]:
    torch.manual_seed(0)
    width = int(_CONFIG["hidden_size"])
    weights = {
        "embeddings.token_type_embeddings.weight": torch.zeros(2, width),
        "classifier.weight": torch.randn(len(_LABELS), width) * 0.02,
        "classifier.bias": torch.zeros(len(_LABELS)),
    }
    for name, values in load_file(source / "model.safetensors").items():
        if name.startswith("distilbert."):
            for old, new in _AS_IN_BERT.items():
                name = name.replace(old, new)
            weights[name] = torch.tensor(values)
    return {name: each.requires_grad_(not name.startswith(_FROZEN)) for name, each in weights.items()}


def _example(marked: MarkedText, tokenizer: BertWordPieceTokenizer) -> tuple[Tensor, Tensor]:
    """The pieces, and the label of each that starts a word."""
    pieces = tokenizer.encode(marked.text)
    starts, labels = np.array(pieces.offsets)[:, 0], np.zeros(len(pieces.ids), np.int64)
    for name in marked.names:
        inside = (starts >= name.start) & (starts < name.end)
        labels[inside] = 1 + 2 * list(KINDS.values()).index(name.kind) + (starts[inside] > name.start)
    labels[[piece.startswith(("##", "[CLS]", "[SEP]")) for piece in pieces.tokens]] = _IGNORED
    return torch.tensor(pieces.ids), torch.from_numpy(labels)


def _fit(weights: dict[str, Tensor], examples: list[tuple[Tensor, Tensor]]) -> None:
    torch.set_num_threads(1)
    chance, steps = Random(0), []
    for _ in range(_ROUNDS):
        # Sentences of about one length need little padding.
        examples.sort(key=lambda each: len(each[0]) + 3 * chance.random())
        batches = [examples[start : start + _AT_ONCE] for start in range(0, len(examples), _AT_ONCE)]
        steps += chance.sample(batches, len(batches))
    optimiser = torch.optim.AdamW([each for each in weights.values() if each.requires_grad], _RATE, fused=True)
    for number, batch in enumerate(steps, 1):
        optimiser.param_groups[0]["lr"] = _RATE * min(number / len(steps) / 0.08, 1.01 - number / len(steps))
        pieces = pad_sequence([each for each, _ in batch], batch_first=True)
        labels = pad_sequence([each for _, each in batch], batch_first=True, padding_value=_IGNORED)
        with torch.autocast("cpu", torch.bfloat16):
            loss = functional.cross_entropy(_scores(pieces, weights).flatten(0, 1), labels.flatten())
        optimiser.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(weights.values(), 1)
        optimiser.step()


def _scores(pieces: Tensor, weights: dict[str, Tensor]) -> Tensor:
    """Shape (sentences, pieces, labels). A piece of 0 is padding."""

    def dense(values: Tensor, name: str) -> Tensor:
        return functional.linear(values, weights[f"{name}.weight"], weights[f"{name}.bias"])

    def normed(values: Tensor, name: str) -> Tensor:
        scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
        return functional.layer_norm(values, scale.shape, scale, shift, _CONFIG["layer_norm_eps"])

    places = weights["embeddings.position_embeddings.weight"][: pieces.shape[1]]
    states = normed(weights["embeddings.word_embeddings.weight"][pieces] + places, "embeddings")
    for layer in (f"encoder.layer.{number}" for number in range(int(_CONFIG["num_hidden_layers"]))):
        parts = (dense(states, f"{layer}.attention.self.{part}") for part in ("query", "key", "value"))
        query, key, value = (each.view(*pieces.shape, -1, 64).transpose(1, 2) for each in parts)
        seen = functional.scaled_dot_product_attention(query, key, value, (pieces > 0)[:, None, None])
        seen = dense(seen.transpose(1, 2).flatten(2), f"{layer}.attention.output.dense")
        states = normed(states + seen, f"{layer}.attention.output")
        inner = functional.gelu(dense(states, f"{layer}.intermediate.dense"))
        states = normed(states + dense(inner, f"{layer}.output.dense"), f"{layer}.output")
    return dense(states, "classifier")
