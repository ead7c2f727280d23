"""A collection's settings, read from its `skmt.toml`. `data/skmt.toml` describes each key."""

import os
import re
from pathlib import Path
from typing import Annotated, Literal

import msgspec

from ontology.errors import SkmtError
from ontology.text.decoding import decode

FILE_NAME = "skmt.toml"
TEMPLATE = Path(__file__).with_name("data") / FILE_NAME
_STRING_OR_ODD_SPACE = re.compile(r"""("(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')|[^\S \t\r\n]|\u200b""")
"""Lines that are copied from a web page bring no-break spaces, which TOML allows only inside a string."""

Count = Annotated[int, msgspec.Meta(ge=0, le=10**12)]
Positive = Annotated[int, msgspec.Meta(ge=1, le=10**12)]
Seconds = Annotated[float, msgspec.Meta(gt=0, le=1e7)]


class _Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class IndexingSettings(_Section, frozen=True):
    workers: Count = 0
    watch: bool = True
    ocr: bool = True
    close_reading: bool = True
    exclude: tuple[str, ...] = ()
    dask_scheduler: str = ""


class ModelSettings(_Section, frozen=True):
    folder: str = ""


class LimitSettings(_Section, frozen=True):
    file_megabytes: Positive = 2048
    unpacked_megabytes: Positive = 8192
    archive_depth: Count = 5
    text_characters: Positive = 50_000_000
    document_seconds: Seconds = 300
    document_megabytes: Annotated[int, msgspec.Meta(ge=400, le=10**12)] = 4096
    """A worker cannot start in less than the least."""


class WebSettings(_Section, frozen=True):
    user_agent: str = ""
    timeout_seconds: Seconds = 30
    delay_seconds: Annotated[float, msgspec.Meta(ge=0, le=3600)] = 0.25
    page_megabytes: Positive = 100
    search_provider: Literal["", "searxng", "brave"] = ""
    search_url: str = ""
    search_key: str = ""
    search_results: Positive = 20
    search_private: bool = False


class ServerSettings(_Section, frozen=True):
    host: str = "127.0.0.1"
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)] = 8765
    public_url: str = ""
    user_header: str = ""
    trusted_proxies: tuple[str, ...] = ()


class DisplaySettings(_Section, frozen=True):
    language: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch("([a-z]{2,3})?", self.language):
            raise SkmtError(f'The language in {FILE_NAME} must be a code such as "de", not "{self.language}".')


class SparqlSettings(_Section, frozen=True):
    seconds: Seconds = 30
    results: Positive = 100_000


class OpenSearchSettings(_Section, frozen=True):
    addresses: tuple[str, ...] = ("http://127.0.0.1:9200",)
    user: str = ""
    password: str = ""
    verify_tls: bool = True
    ca_file: str = ""
    shards: Positive = 1
    replicas: Count = 1


class Settings(_Section, frozen=True):
    indexing: IndexingSettings = IndexingSettings()
    models: ModelSettings = ModelSettings()
    limits: LimitSettings = LimitSettings()
    web: WebSettings = WebSettings()
    server: ServerSettings = ServerSettings()
    display: DisplaySettings = DisplaySettings()
    sparql: SparqlSettings = SparqlSettings()
    opensearch: OpenSearchSettings = OpenSearchSettings()


def default_home() -> Path:
    import platformdirs

    return Path(os.environ.get("SKMT_HOME") or platformdirs.user_data_dir("skmt"))


def _advice(text: str, error: ValueError) -> str:
    number = re.search(r"at line (\d+)", str(error))
    line = text.split("\n")[int(number[1]) - 1 if number else -1]
    causes = {
        r"=[\s\[]*[“”„‘’«]": "Its quotes are curly; use straight ones.",
        r'"[^"]*\\': "A backslash needs 'single quotes' around its text.",
        r"=\s*\d+,\d": "Write a number without a comma, such as 0.5 or 10000.",
    }
    usual = "Correct or remove that line; text needs quotes around it."
    return next((advice for sign, advice in causes.items() if re.search(sign, line[:1000])), usual)


def _sets_nothing(data: bytes) -> bool:
    """Most files are so, and a search starts faster without the parsers."""
    headings = {f"[{name}]".encode() for name in Settings.__struct_fields__}
    return all(line in headings for line in data.splitlines() if line and not line.startswith(b"#"))


def read_settings(home: Path) -> Settings:
    path = home / FILE_NAME
    if not path.exists() or _sets_nothing(data := path.read_bytes()):
        return Settings()
    import tomllib

    from skmt.validation import plain_words

    try:
        text = _STRING_OR_ODD_SPACE.sub(lambda found: found[1] or " ", decode(data))
        # Not strict, because people put quotes around numbers.
        return msgspec.convert(tomllib.loads(text), Settings, strict=False)
    except tomllib.TOMLDecodeError as error:
        raise SkmtError(f"{path}: {error}. {_advice(text, error)}") from error
    except msgspec.ValidationError as error:
        raise SkmtError(f"{path}: {plain_words(error, Settings)}") from error
    except (RecursionError, ValueError) as error:
        raise SkmtError(f"{path} holds a value that is too long or nested too deeply. Remove that line.") from error
