"""The pretrained models that SKMT uses, and where each is kept once it is ready to run."""

import logging
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ontology.arrays.container import Compiled, open_compiled
from ontology.files import cache_folder, replacing

Head = Literal["vector", "score"]
"""What a model gives for a text: the mean of its tokens' states, or a cross-encoder's logit."""

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
_GRAPH_VERSION = 1
_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Model:
    """A BERT on the Hugging Face hub."""

    repository: str
    revision: str
    checksums: Mapping[str, str] = field(hash=False)
    """The SHA-256 of each file."""
    megabytes: int
    head: Head
    most_tokens: int
    width: int
    purpose: str

    @property
    def name(self) -> str:
        return self.repository.partition("/")[2]

    @property
    def version(self) -> str:
        return f"{self.name}-{self.revision[:8]}-{_GRAPH_VERSION}"

    @property
    def folder(self) -> Path:
        return cache_folder() / "models" / self.version

    def prepared(self) -> Compiled | None:
        """Its `graph` and its `tokenizer`, or None if they are missing or damaged."""
        return open_compiled(self.folder)


ENCODER = Model(
    "sentence-transformers/all-MiniLM-L6-v2",
    "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    {
        CONFIG: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
        TOKENIZER: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
        WEIGHTS: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
    megabytes=91,
    head="vector",
    most_tokens=256,
    width=384,
    purpose="finds passages by meaning",
)
RERANKER = Model(
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    {
        CONFIG: "380e02c93f431831be65d99a4e7e5f67c133985bf2e77d9d4eba46847190bacc",
        TOKENIZER: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
        WEIGHTS: "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
    },
    megabytes=92,
    head="score",
    most_tokens=320,
    width=1,
    purpose="judges which passage answers a question",
)
MULTILINGUAL_ENCODER = Model(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        CONFIG: "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        TOKENIZER: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        WEIGHTS: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    megabytes=480,
    head="vector",
    most_tokens=256,
    width=384,
    purpose="finds passages by meaning in other languages than English",
)
ENGLISH_MODELS = (ENCODER, RERANKER)
MODELS = (*ENGLISH_MODELS, MULTILINGUAL_ENCODER)


@contextmanager
def preparing(model: Model) -> Iterator[Path | None]:
    """Where to make the model's folder, or None if another process has just done so."""
    from filelock import FileLock

    model.folder.parent.mkdir(exist_ok=True)
    with FileLock(f"{model.folder}.lock"):
        if model.prepared():
            yield None
            return
        if model.folder.exists():
            _log.warning("The model %s is damaged, and is being replaced.", model.name)
            shutil.rmtree(model.folder)
        with replacing(model.folder) as draft:
            yield draft


def install(model: Model, files: Mapping[str, bytes]) -> None:
    """Take the files of the model's folder from another machine, so that this one needs no network."""
    with preparing(model) as draft:
        if draft:
            draft.mkdir()
            for name, content in files.items():
                (draft / name).write_bytes(content)


@dataclass(frozen=True, slots=True)
class ModelStatus:
    name: str
    repository: str
    purpose: str
    megabytes: int
    """Of the download."""
    present: bool
    path: str


def model_statuses(needed: Sequence[Model] = ENGLISH_MODELS) -> list[ModelStatus]:
    """Of those, and of any other that is in the cache."""
    return [
        ModelStatus(each.name, each.repository, each.purpose, each.megabytes, bool(each.prepared()), str(each.folder))
        for each in MODELS
        if each in needed or each.folder.exists()
    ]
