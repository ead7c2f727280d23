"""Which blocks of a page are its main content."""

from indexer.extraction.html.blocks import Layout


def main_blocks(layout: Layout) -> list[bool]:
    aside: list[bool] = []
    for tag, parent in zip(layout.tags, layout.parents, strict=True):
        aside.append(tag in ("nav", "footer", "aside", "header") or (bool(aside) and aside[parent]))
    return [not aside[holder] for holder in layout.holders]
