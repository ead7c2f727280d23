"""Gets a model's files from the hub or from the user's folder, checks them, and makes the model ready to run."""

import hashlib
import json
import logging
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import requests
from safetensors.numpy import load_file

from ontology.arrays.container import writing
from ontology.errors import SkmtError
from ontology.files import replacing
from ontology.readers.download import fetched
from skmt.encoder.graph import bert_graph
from skmt.encoder.models import CONFIG, ENGLISH_MODELS, TOKENIZER, WEIGHTS, Model, preparing
from skmt.process import onnx_runtime

_log = logging.getLogger(__name__)
_ANSWER_SECONDS = 8


def fetch_missing(models: Sequence[Model], folder: Path | None) -> None:
    """With a folder, which holds one of each model's name, the network is not used."""
    if not find_spec("onnxruntime"):
        onnx_runtime()  # It says why nothing could run them.
    for model in models:
        fetch(model, folder)


def fetch(model: Model, folder: Path | None) -> None:
    with preparing(model) as draft:
        if draft:
            _prepare(model, folder, draft)


def save_originals(models: Sequence[Model], folder: Path) -> None:
    """Fill a folder that a machine without a network can get the models from."""
    for model in models:
        with _files(model, None) as files:
            (folder / model.name).mkdir(parents=True, exist_ok=True)
            for name, path in files.items():
                with replacing(folder / model.name / name) as draft:
                    shutil.copyfile(path, draft)


def _prepare(model: Model, folder: Path | None, draft: Path) -> None:
    with _files(model, folder) as files, writing(draft) as container:
        graph = bert_graph(load_file(files[WEIGHTS]), json.loads(files[CONFIG].read_bytes()), model.head)
        container.add({"graph": np.frombuffer(graph, np.uint8), "tokenizer": np.fromfile(files[TOKENIZER], np.uint8)})


@contextmanager
def _files(model: Model, folder: Path | None) -> Iterator[dict[str, Path]]:
    with ExitStack() as downloads:
        if folder:
            files = {name: folder / model.name / name for name in model.checksums}
            option = "" if model in ENGLISH_MODELS else "--all "
            remedy = f"Fill the folder with `skmt models fetch {option}--to {folder}`, or clear models.folder."
        else:
            address, place = _hub_address(model), model.folder.with_name("downloads")
            files = {name: downloads.enter_context(fetched(address + name, place)) for name in model.checksums}
            remedy = "Run `skmt models fetch` to try again."
        for name, path in files.items():
            if not path.is_file():
                raise SkmtError(f"{path} is missing. {remedy}")
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != model.checksums[name]:
                    raise SkmtError(f"{name} of {model.name} is damaged: its checksum is wrong. {remedy}")
        yield files


def _hub_address(model: Model) -> str:
    """One short try comes first, since a download is patient with a network that does not answer."""
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    address = f"{hub}/{model.repository}/resolve/{model.revision}/"
    remedy = "Run `skmt models fetch` when there is a network, or set models.folder."
    if os.environ.get("HF_HUB_OFFLINE", "").lower() in ("1", "on", "yes", "true"):
        raise SkmtError(f"The model {model.name} is missing, and HF_HUB_OFFLINE is set. {remedy}")
    try:
        requests.head(address + CONFIG, timeout=_ANSWER_SECONDS).raise_for_status()
    except requests.RequestException as error:
        cause = type(error).__name__ if error.response is None else f"status {error.response.status_code}"
        raise SkmtError(f"The model {model.name} cannot be downloaded ({cause}). {remedy}") from error
    notice = "Downloading the model %s (%d MB) from %s, once. It runs here: no text leaves this machine."
    _log.info(notice, model.name, model.megabytes, urlsplit(hub).hostname)
    return address
