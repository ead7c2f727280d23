import hashlib
import json
import shutil
import socket
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from safetensors.numpy import save_file
from scipy.special import erf, softmax
from tokenizers import Tokenizer, models, pre_tokenizers

from ontology.errors import SkmtError
from skmt.encoder import fetching
from skmt.encoder.encoding import Transformer, transformer, transformer_if_present
from skmt.encoder.models import CONFIG, ENCODER, RERANKER, TOKENIZER, WEIGHTS
from tests.close_reading import require_models

WORDS, WIDTH, HEADS = ["a", "b", "c", "d"], 32, 4
DENSE = [f"attention.self.{each}" for each in ("query", "key", "value")]
DENSE += ["attention.output.dense", "intermediate.dense", "output.dense"]


def tiny_weights():
    shapes = {f"embeddings.{each}_embeddings.weight": (8, WIDTH) for each in ("word", "position", "token_type")}
    dense = ["pooler.dense", *(f"encoder.layer.{layer}.{each}" for layer in (0, 1) for each in DENSE)]
    norms = ["embeddings", *(f"encoder.layer.{n}.{each}" for n in (0, 1) for each in ("attention.output", "output"))]
    shapes |= {f"{name}.weight": (WIDTH, WIDTH) for name in dense} | {f"{name}.bias": (WIDTH,) for name in dense}
    shapes |= {f"{name}.LayerNorm.{part}": (WIDTH,) for name in norms for part in ("weight", "bias")}
    shapes |= {"classifier.weight": (1, WIDTH), "classifier.bias": (1,)}
    random = np.random.default_rng(0)
    return {name: random.normal("Norm.weight" in name, 0.15, shape).astype("f4") for name, shape in shapes.items()}


def plain_bert(weights, tokens, segments):
    """The mean state and the logit, step by step in floats."""

    def dense(states, name):
        return states @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(states, name):
        standard = (states - states.mean(1, keepdims=True)) / states.std(1, keepdims=True)
        return standard * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows = {"word": tokens, "position": range(len(tokens)), "token_type": segments}
    states = norm(sum(weights[f"embeddings.{name}_embeddings.weight"][rows[name]] for name in rows), "embeddings")
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        queries, keys, values = (np.split(dense(states, f"{layer}.{each}"), HEADS, 1) for each in DENSE[:3])
        heads = [
            softmax(q @ k.T / np.sqrt(WIDTH / HEADS), 1) @ v for q, k, v in zip(queries, keys, values, strict=True)
        ]
        states = norm(states + dense(np.hstack(heads), f"{layer}.{DENSE[3]}"), f"{layer}.attention.output")
        inner = dense(states, f"{layer}.intermediate.dense")
        states = norm(states + dense(inner * (1 + erf(inner / 2**0.5)) / 2, f"{layer}.output.dense"), f"{layer}.output")
    return states.mean(0), dense(np.tanh(dense(states[0], "pooler.dense")), "classifier")[0]


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """A model, with its files laid out as on the hub, and an empty cache."""
    folder = tmp_path / "hub/maker/tiny/resolve/1"
    folder.mkdir(parents=True)
    save_file(tiny_weights(), folder / WEIGHTS)
    config = {"num_hidden_layers": 2, "num_attention_heads": HEADS, "layer_norm_eps": 1e-12}
    (folder / CONFIG).write_text(json.dumps(config))
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "a"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / TOKENIZER))
    checksums = {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in folder.iterdir()}
    model = replace(ENCODER, repository="maker/tiny", revision="1", checksums=checksums, width=WIDTH, most_tokens=8)
    monkeypatch.setenv("SKMT_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("HF_HUB_OFFLINE", raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "hub")) as hub:
        threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{hub.server_port}")
        yield model
        hub.shutdown()


def test_the_graph_computes_what_bert_does(tiny):
    scorer = replace(tiny, head="score")
    mean, _ = plain_bert(tiny_weights(), [1, 3, 2, 2], [0] * 4)
    _, logit = plain_bert(tiny_weights(), [1, 3, 2, 0], [0, 0, 1, 1])
    fetching.fetch_missing([tiny], None)
    assert transformer(tiny).vectors(["b d c c"])[0] @ mean / np.linalg.norm(mean) > 0.999
    shutil.rmtree(tiny.folder)
    fetching.fetch_missing([scorer], None)
    assert Transformer(scorer, scorer.prepared()).scores("b d", ["c a"])[0] == pytest.approx(logit, abs=0.03)


def test_a_download_with_the_wrong_checksum_is_refused_and_not_kept(tiny, tmp_path):
    served = tmp_path / "hub/maker/tiny/resolve/1" / WEIGHTS
    sound = served.read_bytes()
    served.write_bytes(sound[:-1] + b"?")
    with pytest.raises(SkmtError, match="checksum is wrong"):
        fetching.fetch_missing([tiny], None)
    assert transformer_if_present(tiny) is None
    served.write_bytes(sound)
    fetching.fetch_missing([tiny], None)
    assert transformer_if_present(tiny)


def test_a_damaged_model_is_named_once_and_replaced_from_a_folder(tiny, tmp_path, caplog):
    fetching.save_originals([tiny], tmp_path / "models")
    shutil.rmtree(tmp_path / "hub")
    fetching.fetch_missing([tiny], tmp_path / "models")
    (tiny.folder / "arrays.bin").write_bytes(b"cut off")
    caplog.clear()
    assert transformer_if_present(tiny) is transformer_if_present(tiny) is None
    assert caplog.text.count("is damaged") == 1
    fetching.fetch_missing([tiny], tmp_path / "models")
    assert transformer_if_present(tiny)


def test_a_hub_that_never_answers_is_given_up(tiny, monkeypatch):
    monkeypatch.setattr(fetching, "_ANSWER_SECONDS", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        with pytest.raises(SkmtError, match=r"cannot be downloaded \(ReadTimeout\).*models.folder"):
            fetching.fetch_missing([tiny], None)


def test_the_real_models_know_an_answer_and_read_all_of_a_long_query():
    require_models()
    texts = ["Berlin has 3.5 million inhabitants.", "Berlin is known for its museums.", "Whisk the eggs."]
    question, encoder = "How many people live in Berlin?", transformer(ENCODER)
    answer, related, unrelated = transformer(RERANKER).scores(question, texts)
    assert answer > 5 > 0 > related > unrelated
    assert np.argsort(-encoder.vectors(texts) @ encoder.query_vector(question)).tolist() == [0, 1, 2]
    long = "The committee met on Monday to discuss the budget. " * 40
    eggs = encoder.vectors(texts[2:])[0]
    assert (
        encoder.query_vector(f"{long}\n\n{'Beat the eggs well. ' * 20}") @ eggs
        > encoder.query_vector(long) @ eggs + 0.1
    )
