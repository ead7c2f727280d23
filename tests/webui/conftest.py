"""A small real collection, and the application serving a private copy of it."""

import io
import shutil
import zipfile

import pytest

from skmt.collection.collection import Collection
from tests.driving import index, write
from tests.webui.clients import FILES, client_of


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as packed:
        packed.writestr("inner/note.txt", "A note on walruses.")
    root = tmp_path_factory.mktemp("indexed")
    collection, _ = index(root / "home", write(root / "files", FILES | {"bundle.zip": archive.getvalue()}))
    collection.close()
    return root


@pytest.fixture
def collection(indexed, home, monkeypatch):
    monkeypatch.delenv("SKMT_TOKEN", raising=False)
    with Collection(shutil.copytree(indexed / "home", home)) as collection:
        yield collection


@pytest.fixture
def owner(collection):
    return client_of(collection)
