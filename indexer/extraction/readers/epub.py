"""EPUB books, in reading order."""

from dataclasses import replace

from indexer.extraction.content import UnreadableError
from indexer.extraction.html.blocks import labels, parse, visible_text
from indexer.extraction.packages import Package, dublin_core, resolve
from indexer.extraction.reading import File, Reading
from ontology.text.decoding import decode


def read_epub(file: File) -> Reading:
    package = Package(file)
    root = package.xml("META-INF/container.xml").find(".//{*}rootfile")
    name = "" if root is None else root.get("full-path", "")
    book = package.xml(name)
    parts = {item.get("id"): resolve(name, item.get("href", "")) for item in book.iterfind("{*}manifest/{*}item")}
    spine = dict.fromkeys(parts.get(entry.get("idref"), "") for entry in book.iterfind("{*}spine/{*}itemref"))
    chapters = [part for part in spine if part in package.names]
    if not chapters:
        raise UnreadableError("damaged or incomplete (the book lists no chapters)")
    # Fonts are often encrypted in books that are otherwise free to read.
    locked = package.xml("META-INF/encryption.xml").iter("{*}CipherReference")
    if not {resolve("", entry.get("URI", "")) for entry in locked}.isdisjoint(chapters):
        raise UnreadableError("copy-protected (DRM)")
    metadata, texts, asides = dublin_core(book), [], []
    for chapter in chapters:
        texts.append(visible_text(page := parse(decode(package.read(chapter)), is_xml=True)))
        asides += labels(page)
    lost = next((part for part in spine if part and part not in package.names), "")
    failure = lost and f"damaged or incomplete (its part {lost[:100]} is missing)"
    yield replace(metadata, text="\n\n".join(filter(None, texts)), asides=[*metadata.asides, *asides], failure=failure)
