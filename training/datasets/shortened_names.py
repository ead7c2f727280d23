"""Sentences whose full names are cut to one word, as captions and posts have them. The full name tells who is meant."""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from ontology.store.ontology import Ontology
from skmt.entities.words import is_given_name
from skmt.tagger.annotation import Text
from skmt.tagger.tagger import Tagger
from skmt.tagger.text.usage import GROUP, PERSON, WELL_KNOWN, realms_of
from training.datasets import KNOWLEDGE, json_lines
from training.datasets.name_sets import gold_names

SOMEONE = "someone"
"""In place of an id, for whom the ontology lacks."""

_SENTENCE = re.compile(r"(?<=[a-z)]{2}[.!?])\s+(?=[A-Z])|\n+")
_FULL_NAME, _FOOTNOTE = re.compile(r"[A-Z][a-z]+ [A-Z][a-z]+"), re.compile(r"\[\d+\]|_")
_PERSONAL = re.compile(r"\b(?:[Pp]lease|[Tt]hanks?|recommend)\b")
_SHORTEST, _LONGEST, _OF_EACH_SAMPLE, _BATCH = 25, 220, 9000, 400
_KNOWN_BY_ONE_WORD, _NEARLY_ALWAYS = 0.25, 0.9
_STRANGERS_KEPT = 0.3
"""Wikipedia names far more obscure people than a writer would call by one word."""
_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence, or a section of an article, which is about as long as a news story."""

    page: int
    text: str
    targets: dict[str, str]
    """The id that each of its names leads to."""
    subject: str = ""


def in_batches(items: Sequence[_T]) -> Iterator[Sequence[_T]]:
    return (items[start : start + _BATCH] for start in range(0, len(items), _BATCH))


def _public_sentences() -> Iterator[str]:
    """None names its article's subject, since the starter pack has that one's links and vector from the very text."""
    for text in gold_names("crossner", "train", "dev", "test"):
        yield from _SENTENCE.split(text.text)
    for path in ("enwiki-2019-leads/enwiki-20190720-leads", "wikispeedia/articles"):
        found = (
            sentence
            for record in json_lines(KNOWLEDGE / f"{path}.jsonl.xz")
            for sentence in _SENTENCE.split(_FOOTNOTE.sub("", record["text"]))
            if len(sentence) < _LONGEST and len(_FULL_NAME.findall(sentence)) > 1
            if not any(word in sentence.lower() for word in re.findall(r"\w{3,}", record["title"].lower()))
        )
        yield from islice(found, _OF_EACH_SAMPLE)


def _private_sentences() -> Iterator[str]:
    """From mail, reviews and posts, where hardly anyone who goes by a given name is famous."""
    for text in gold_names("ewt", "train"):
        yield from _SENTENCE.split(text.text) if _PERSONAL.search(text.text) else ()


def shortened_sentences(tagger: Tagger) -> list[Passage]:
    chance, passages = random.Random(0), list[Passage]()
    for is_public, source in ((True, _public_sentences()), (False, _private_sentences())):
        for batch in in_batches([each for each in source if _SHORTEST < len(each) < _LONGEST]):
            parsed = tagger.parse([Text(each) for each in batch])
            names, found = parsed.names, [dict[str, tuple[int, bool]]() for _ in batch]
            documents, usage = parsed.words.documents[names.firsts], parsed.words.usage
            is_proper = usage.capital[names.firsts] > usage.lower[names.firsts]
            written = parsed.words.written(names.firsts, names.ends)
            for document, name, kind, proper in zip(documents, written, names.kinds, is_proper, strict=True):
                found[document][name] = kind, proper
            for sentence, own in zip(batch, found, strict=True):
                if passage := _shortened(len(passages), sentence, own, is_public, tagger.ontology, chance):
                    passages.append(passage)
    return passages


def _shortened(
    page: int, text: str, names: dict[str, tuple[int, bool]], is_public: bool, ontology: Ontology, chance: random.Random
) -> Passage | None:
    """`names` has each one's kind, and whether its first word mostly has a capital."""
    targets, is_wanted = {}, False
    for name, (kind, is_proper) in names.items():
        words, concept = name.split(), _meaning(name, ontology)
        id = SOMEONE if concept is None else ontology.id(concept)
        is_known = concept is not None and ontology.popularity[concept] > _KNOWN_BY_ONE_WORD
        realm = kind if concept is None else realms_of(concept, ontology)
        if realm == PERSON and not (is_public or is_known) and (words[1:] or is_given_name(name.lower())):
            short, id, is_wanted = chance.choice([words[0], words[-1]]), SOMEONE, True
        elif realm == PERSON and len(words) == 2:
            short = chance.choice(words)
            is_wanted |= is_known or chance.random() < _STRANGERS_KEPT
        elif realm == GROUP and len(words) == 2 and is_known and is_proper and chance.random() < _STRANGERS_KEPT:
            short, is_wanted = words[0], True
        else:
            targets |= {name: id} if is_known else {}
            continue
        text, targets[short] = text.replace(name, short), id
    return Passage(page, text, targets) if is_wanted else None


def _meaning(name: str, ontology: Ontology) -> int | None:
    """The named thing that it nearly always is."""
    lexicon = ontology.lexicon
    if (phrase := lexicon.phrase(name)) is None:
        return None
    concepts, uses = lexicon.senses[phrase], lexicon.anchors[lexicon.senses.span(phrase)] + 0.1
    is_clear = uses.max() > _NEARLY_ALWAYS * uses.sum() and (" " in name or uses.max() > WELL_KNOWN)
    return int(concepts[uses.argmax()]) if is_clear and ontology.named[concepts[uses.argmax()]] else None
