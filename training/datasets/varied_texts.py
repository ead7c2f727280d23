"""Texts of five kinds, all under licences that allow shipping a model fitted on them."""

import re
import sysconfig
import tarfile
import zlib
from collections.abc import Iterator
from importlib.metadata import metadata
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from indexer.extraction.content import Raw
from indexer.extraction.extract import extract
from skmt.tagger.annotation import Text
from training.datasets import EVALUATION, KNOWLEDGE, json_lines
from training.tagger.parts_of_speech import masc_documents

_SHORTEST, _LONGEST = 300, 4000
_GENRES = {
    "news": ("newspaper", "journal", "blog", "essays", "travel", "govt"),
    "medicine": ("technical",),
    "mail": ("email", "spam", "letters"),
}
_ARTICLES = (
    ("news", "season|election|football|rugby|tennis|scandal|crisis|albums|films|companies", 1500, 350),
    ("science", "dynamics|mechanics|engineering|physics|equations|optics|circuits|analysis|theorems", 800, 250),
    ("science", "aero|fluid|materials|elastic|thermo|numerical|statistic|waves|chemi|electr", 700, 300),
    ("medicine", "molecular|cell biology|genetics|immun|proteins|diseases|medical|neuro|biochem|receptors", 700, 500),
    (
        "medicine",
        "cancer|oncolog|genes|enzymes|signal transduction|epidemiol|drugs|physiolog|cardio|syndromes",
        600,
        300,
    ),
    ("software", "unix|programming|protocols|data structures|file systems|compiler|software", 700, 450),
    ("news", "financ|econom|banking|energy|legislation|regulat|business|tax", 900, 250),
)
"""Of Wikipedia: the kind, what a category must match, the fewest characters, and how many. Sport, politics and
entertainment have the figures of speech of news."""
_LIBRARIES = """_pytest bs4 click dask distributed flask fsspec jinja2 lxml mypy numpy opensearchpy PIL psutil rdflib
    requests tornado urllib3 watchdog werkzeug whoosh""".split()
"""Under MIT, BSD, Apache and like licences. Their docstrings, at the versions in constraints.txt, stand for manuals."""
_MODULES_OF_EACH = 30
_WITH_A_README = """annotated-types anyio argon2-cffi argon2-cffi-bindings attrs bracex charset-normalizer click
    cloudpickle cryptography defusedxml faiss-cpu feedparser flask fsspec grimp h11 huggingface_hub idna joblib
    jsonschema locket lxml msgspec narwhals nltk numbers-parser numpy olefile onnx onnxruntime opensearch-py packaging
    partd pillow pillow_heif platformdirs pluggy protego psutil pycparser pyoxigraph pypdfium2 pytest python-dateutil
    rdflib requests rich ruff scikit-learn scipy selectolax shapely sortedcontainers soupsieve starlette tblib
    threadpoolctl tokenizers toolz trustme tzlocal urllib3 uvicorn watchfiles wcmatch werkzeug xxhash
    zstandard""".split()
"""Under the same licences."""
_STANDARD_LIBRARY = ("*.py", "asyncio/*.py", "email/*.py", "http/*.py", "logging/*.py", "importlib/*.py")
_HEADERS = re.compile(r"""\A.*?(?:Subject:|subject = ")(.*?)(?= [A-Z][\w-]+ ?\w*:| " |\n).*?\n\n+""", re.DOTALL)
_DOCSTRING = re.compile(r'^ *r?"""(.*?)"""', re.DOTALL | re.MULTILINE)
_NO_PROSE = re.compile(r"^ *(>>>|\.\.|---).*\n|:[a-z]+:(?=`)|^ +", re.MULTILINE)


def data_lines(name: str) -> list[str]:
    """Those of a file of verdicts in training/data, without its comments."""
    lines = (Path(__file__).parents[1] / "data" / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


def text_key(text: Text) -> int:
    """How the files of verdicts name a text."""
    return zlib.crc32(text.text.encode())


def varied_texts() -> dict[int, tuple[str, Text]]:
    """By key: the kind (news, science, medicine, software or mail) and the text."""
    found = (*_masc(), *_web(), *_abstracts(), *_papers(), *_articles(), *_docstrings(), *_readmes())
    return {text_key(text): (kind, text) for kind, text in found if len(text.text) >= _SHORTEST}


def _masc() -> Iterator[tuple[str, Text]]:
    with tarfile.open(EVALUATION / "pos-masc/masc_tagged.tar.xz") as archive:
        listing = archive.extractfile(next(each for each in archive if each.name.endswith("categories.txt")))
        genres = dict(line.split() for line in listing.read().decode().splitlines()) if listing else {}
    for document in masc_documents():
        genre = genres.get(document.name.partition("/")[2], "")
        for kind in (kind for kind, names in _GENRES.items() if genre.startswith(names)):
            if not genre.startswith(("email", "spam")):
                yield from ((kind, Text(part)) for part in _parts(" ".join(document.text.split())))
            # Enron's are among those by which the tagger is measured.
            elif "enron" not in document.text.lower() and (headers := _HEADERS.match(document.text)):
                yield kind, Text(document.text[headers.end() :][:_LONGEST], headers[1].strip())


def _parts(text: str) -> list[str]:
    return re.findall(rf"(?s)\S.{{1,{_LONGEST}}}(?:\. |\n\n|$)", text)


def _web() -> Iterator[tuple[str, Text]]:
    for page in json_lines(EVALUATION / "web-wcxb/dev-sample.jsonl.xz"):
        kind = {"documentation": "software", "forum": "mail"}.get(page["label"], "news")
        yield kind, Text((page["main_content"] or "")[:6000], page["title"] or "")
    for post in json_lines(EVALUATION / "names-ewt/train.jsonl.xz"):
        yield "news" if post["id"].startswith("weblog") else "mail", Text(post["text"][:_LONGEST])


def _abstracts() -> Iterator[tuple[str, Text]]:
    for record in json_lines(EVALUATION / "topics-ddc/en-train.jsonl.xz"):
        if str(record["label"]) in ("500", "600"):
            yield "science", Text(record["text"][:_LONGEST], record["title"])


def _papers() -> Iterator[tuple[str, Text]]:
    """The half of COVID-QA that no benchmark scores: each abstract, and then the opening of the paper."""
    for paper in list(json_lines(EVALUATION / "questions-covid/dev.jsonl.xz"))[::2]:
        if found := re.search(r"(?s)License: ?cc-by\s+Abstract: (.*?)\n\nText: (.*)", paper["text"]):
            yield "medicine", Text(found[1], paper["title"])
            yield from (("medicine", Text(part)) for part in _parts(found[2])[:4])


def _articles() -> Iterator[tuple[str, Text]]:
    articles = list(json_lines(KNOWLEDGE / "enwiki-2019-leads/enwiki-20190720-leads.jsonl.xz"))
    for kind, categories, shortest, count in _ARTICLES:
        wanted = re.compile(categories, re.IGNORECASE).search
        long = (each for each in articles if len(each["text"]) > shortest and wanted(" ".join(each["categories"])))
        yield from ((kind, Text(each["text"][:_LONGEST], each["title"])) for each in islice(long, count))


def _docstrings() -> Iterator[tuple[str, Text]]:
    for spec in filter(None, map(find_spec, _LIBRARIES)):
        files = sorted(file for folder in spec.submodule_search_locations or () for file in Path(folder).glob("*.py"))
        yield from islice(_documented(files), _MODULES_OF_EACH)
    folder = Path(sysconfig.get_path("stdlib"))
    yield from _documented(sorted(file for pattern in _STANDARD_LIBRARY for file in folder.glob(pattern)))


def _documented(files: list[Path]) -> Iterator[tuple[str, Text]]:
    sources = (file.read_text(encoding="utf-8") for file in files)
    texts = (_NO_PROSE.sub("", "\n\n".join(_DOCSTRING.findall(source)))[:_LONGEST] for source in sources)
    return (("software", Text(text)) for text in texts if len(text) > _LONGEST // 3)


def _readmes() -> Iterator[tuple[str, Text]]:
    for library in _WITH_A_README:
        readme = next(extract(Raw("README.md", data=str(metadata(library).json.get("description", "")).encode())))
        for place, part in enumerate(_parts(readme.text)[:6]):
            yield "software", Text(part, "" if place else readme.title)
