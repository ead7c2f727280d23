"""A tagged text as TEI P5: paragraphs, sentences, words and references to concepts."""

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from xml.sax.saxutils import escape, quoteattr

from ontology.store.ontology import Ontology
from ontology.text.language import ENGLISH, UNDETERMINED
from ontology.text.lemmas import lemma_of
from ontology.wordnet.nltk_reader import nltk_wordnet
from skmt import __version__
from skmt.rdf.concepts import concept_iri
from skmt.rdf.turtle import valid_iri, xml_safe
from skmt.tagger.annotation import Annotation, Text
from skmt.tagger.coinages import coined_label
from skmt.tagger.explanation import Word
from skmt.tagger.subjects.joining import apart
from skmt.tagger.subjects.tagger import CollectionTagger
from skmt.tagger.text.foreign_words import GERMAN

_PARAGRAPH_BREAK = re.compile(r"\n[^\S\n]*\n|[\f\u2029]")
_KINDS = {"wn:person.n.01": "person", "wn:organization.n.01": "org", "wn:location.n.01": "place"}
_DOCUMENT_START = """<?xml version="1.0" encoding="UTF-8"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0">
<teiHeader>
  <fileDesc>
    <titleStmt><title>{title}</title></titleStmt>
    <publicationStmt><p>Unpublished.</p></publicationStmt>
    <sourceDesc><p>Annotated automatically.</p></sourceDesc>
  </fileDesc>
  <encodingDesc>
    <appInfo><application ident="SKMT" version="{version}"><label>SKMT</label></application></appInfo>
  </encodingDesc>{profile}
</teiHeader>
<text xml:lang="{language}"><body>
<p>"""


def tei(tagger: CollectionTagger, text: Text, name: str = "") -> Iterator[bytes]:
    """One XML document, a sentence at a time. `name` is its title if the text has none."""
    annotation, ontology = tagger.annotate([text])[0], tagger.ontology
    yield _DOCUMENT_START.format(
        title=_content(text.title or name),
        version=__version__,
        profile=_profile(annotation, ontology),
        language=annotation.language,
    ).encode()
    references = [_reference(ontology, id) for id in annotation.concepts]
    mentions = deque((start, end, references[place]) for start, end, place, _ in apart(annotation.mentions).tolist())
    position = 0
    for words in tagger.words(text):
        gap = text.text[position : words[0].start]
        new_paragraph = position and _PARAGRAPH_BREAK.search(gap)
        between = _content(gap.strip()) + "</p>\n<p>" if new_paragraph else _content(gap if position else gap.lstrip())
        yield f"{between}<s>{''.join(_sentence(text.text, words, mentions, annotation.language))}</s>".encode()
        position = words[-1].end
    yield f"{_content(text.text[position:].rstrip())}</p>\n</body></text>\n</TEI>\n".encode()


def _sentence(text: str, words: list[Word], mentions: deque[tuple[int, int, str]], language: str) -> Iterator[str]:
    """Takes its mentions off the queue. All that stands between two words is kept, so the text reads as it did."""
    position, reference_end = words[0].start, 0
    for word in words:
        yield _content(text[position : word.start])
        while mentions and mentions[0][1] <= word.start:
            mentions.popleft()
        if not reference_end and mentions and mentions[0][0] < word.end:
            _, reference_end, start_tag = mentions.popleft()
            yield start_tag
        yield _word(word, language)
        position = word.end
        if reference_end and (position >= reference_end or word is words[-1]):
            yield "</rs>"
            reference_end = 0


def _word(word: Word, language: str) -> str:
    if not any(map(str.isalnum, word.text)):
        return f"<pc>{_content(word.text)}</pc>"
    if language == GERMAN:
        return f"<w lemma={quoteattr(xml_safe(lemma_of(word.text, GERMAN)))}>{_content(word.text)}</w>"
    if language not in (ENGLISH, UNDETERMINED):  # A wrong lemma is worse than none.
        return f"<w>{_content(word.text)}</w>"
    lemma = _infinitive(word.lemma) if word.part_of_speech in ("VERB", "AUX") else word.lemma
    return f'<w lemma={quoteattr(xml_safe(lemma))} pos="{word.part_of_speech}">{_content(word.text)}</w>'


@lru_cache(10_000)
def _infinitive(verb: str) -> str:
    """The reading with the most senses: `saw` is far more often a form of `see` than the verb to saw."""
    wordnet = nltk_wordnet()
    # The public `morphy` gives only the first reading.
    forms: list[str] = wordnet._morphy(verb, "v")
    return max(forms, key=lambda form: len(wordnet.lemmas(form, "v")), default=verb)


def _reference(ontology: Ontology, id: str) -> str:
    if (number := ontology.find(id)) is None:
        return ""  # A coined tag has no mentions.
    kind = "concept"
    if ontology.named[number]:
        tops = zip(ontology.find_all(list(_KINDS)), _KINDS.values(), strict=True)
        kind = next((name for top, name in tops if ontology.is_a(number, top)), "name")
    return f'<rs type="{kind}" {_pointers(ontology, number)}>'


def _pointers(ontology: Ontology, number: int) -> str:
    """The concept's id, its IRI in the RDF export, and its public IRIs."""
    iris = dict.fromkeys([concept_iri(ontology, number), *map(valid_iri, ontology.links(number))])
    return f"key={quoteattr(xml_safe(ontology.id(number)))} ref={quoteattr(' '.join(iris))}"


def _profile(annotation: Annotation, ontology: Ontology) -> str:
    terms = "".join(
        f"\n    <term {_pointers(ontology, number)}>{_content(ontology.label(number))}</term>"
        if number >= 0
        else f"\n    <term key={quoteattr(xml_safe(id))}>{_content(coined_label(id))}</term>"
        for id, number in zip(annotation.tags, ontology.find_all(annotation.tags).tolist(), strict=True)
    )
    return terms and f"\n  <profileDesc><textClass><keywords>{terms}\n  </keywords></textClass></profileDesc>"


def _content(text: str) -> str:
    return escape(xml_safe(text))
