"""The speed and memory of `skmt ontology add wikipedia`: `python -m benchmarks.dumps`.

The dumps are the real English samples, repeated under new titles and packed with bzip2 like Wikimedia's. The samples'
articles are among Wikipedia's longest, so the estimate for the whole of it goes by bytes as well as by pages.
"""

import bz2
import lzma
import re
import tempfile
from pathlib import Path

from benchmarks.harness import SKMT, measure, print_table
from training.datasets import KNOWLEDGE

_SAMPLES = ("enwiki-2016-head.xml.bz2", "enwiki-minidump.xml.bz2", "enwiki-2017-export-with-categories.xml.xz")
_COPIES = (1, 4, 16)
# The English pages-articles dump of 2025, in round figures.
_ENGLISH_BYTES, _ENGLISH_ARTICLES = 105e9, 7e6


def _sample() -> tuple[bytes, bytes]:
    """The header of a dump, and the pages of all the samples."""
    paths = [KNOWLEDGE / "mediawiki-xml" / name for name in _SAMPLES]
    dumps = [(bz2 if path.suffix == ".bz2" else lzma).decompress(path.read_bytes()) for path in paths]
    return dumps[0].partition(b"<page>")[0], b"".join(re.findall(rb"<page>.*?</page>", b"".join(dumps), re.S))


def _write_dump(path: Path, header: bytes, pages: bytes, copies: int) -> None:
    with bz2.open(path, "wb") as dump:
        dump.write(header)
        for copy in range(copies):
            # New titles and link targets, so that the counts of links grow as a real dump's do.
            mark = bytes([65 + copy // 26, 97 + copy % 26])
            dump.write(re.sub(rb"(<title>|\[\[)(?![A-Za-z]+:)", rb"\1" + mark + b" ", pages) if copy else pages)
        dump.write(b"</mediawiki>")


def main() -> None:
    header, pages = _sample()
    count, costs = pages.count(b"<page>"), []
    with tempfile.TemporaryDirectory() as scratch:
        dump = Path(scratch, "dump.xml.bz2")
        for copies in _COPIES:
            _write_dump(dump, header, pages, copies)
            costs.append(measure(SKMT, "--home", Path(scratch, f"home{copies}"), "ontology", "add", "wikipedia", dump))
    print_table(
        ["Pages", "XML, MB", "Seconds", "CPU seconds", "Peak memory, MB"],
        (
            [
                f"{count * copies:,}",
                f"{len(pages) * copies / 1e6:.0f}",
                f"{cost.seconds:.1f}",
                f"{cost.cpu_seconds:.1f}",
                f"{cost.megabytes:.0f}",
            ]
            for copies, cost in zip(_COPIES, costs, strict=True)
        ),
    )
    # The difference between two sizes leaves out the start-up.
    seconds = (costs[-1].seconds - costs[-2].seconds) / (_COPIES[-1] - _COPIES[-2])
    by_bytes = _ENGLISH_BYTES / len(pages) * seconds / 3600
    by_articles = _ENGLISH_ARTICLES / (count - pages.count(b"<redirect")) * seconds / 3600
    print_table(
        ["Pages a second", "MB of XML a second", "English Wikipedia by bytes, hours", "By articles, hours"],
        [[f"{count / seconds:,.0f}", f"{len(pages) / seconds / 1e6:.1f}", f"{by_bytes:.1f}", f"{by_articles:.1f}"]],
    )


if __name__ == "__main__":
    main()
