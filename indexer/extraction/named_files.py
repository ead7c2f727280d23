"""A file that is named on the command line, where `-` is standard input."""

from dataclasses import replace
from pathlib import Path

import click

from indexer.extraction.content import Content, Limits, Raw
from indexer.extraction.extract import extract


def named_file(location: str, *, records: bool = False) -> Raw:
    if location != "-" and Path(location).is_file():
        return Raw(Path(location).name, path=location, records=records)
    with click.open_file(location, "rb") as stream:  # A pipe can be read only once.
        return Raw("", data=stream.read(), records=records)


def as_one_document(raw: Raw, limits: Limits) -> Content:
    """The file with the main text of all its members. It has a failure only if it has no text."""
    contents = extract(raw, limits, ocr=True)
    first = next(contents)
    texts, failure = [first.text[: first.main_length]], first.failure
    length = len(texts[0])
    for member in contents:
        texts.append(member.text[: member.main_length])
        length += len(texts[-1])
        failure = failure or member.failure
        if length > limits.text_characters:
            return replace(first, text="", failure=limits.too_much_text())
    text = "\n\n".join(filter(None, texts))
    return replace(first, text=text, main_length=None, failure="" if text else failure)
