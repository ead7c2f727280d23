"""HTML: the main content first, then the rest of the visible text."""

from dataclasses import replace

from bs4.dammit import EncodingDetector

from indexer.extraction.html.blocks import join_blocks, labels, lay_out, parse
from indexer.extraction.html.features import LayoutArrays
from indexer.extraction.html.main_content import main_blocks
from indexer.extraction.html.metadata import page_fields, page_metadata
from indexer.extraction.html.outline import outline_of
from indexer.extraction.readers.plain import text_of
from indexer.extraction.reading import File, Reading

_HEAD = 16384


def read_html(file: File) -> Reading:
    declared = EncodingDetector.find_declared_encoding(file.stream.read(_HEAD), True, search_entire_document=True)
    file.stream.seek(0)
    tree = parse(text_of(file, declared))
    fields, layout = page_fields(tree), lay_out(tree)
    metadata, page = page_metadata(tree, fields), LayoutArrays(layout) if layout.texts else None
    is_main = main_blocks(page) if page else []
    main = join_blocks(layout, [block for block, chosen in enumerate(is_main) if chosen])
    rest = join_blocks(layout, [block for block, chosen in enumerate(is_main) if not chosen])
    if not main:
        # A page that scripts fill in says what it is about only in its description.
        main = metadata.rest
    elif metadata.rest not in main:
        rest += "\n\n" + metadata.rest
    rest = "\n\n".join(filter(None, [rest, *labels(tree)]))
    yield replace(metadata, text=main, rest=rest, outline=outline_of(tree, fields, page, is_main))
