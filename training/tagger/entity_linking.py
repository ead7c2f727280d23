"""Fit the entity linker's weights on the links of Wikipedia articles: `python -m training.tagger.entity_linking`.

A link shows what a name means, or that it means something the ontology lacks. So does a full name, once it is cut to
one word. It prints what each kind of evidence is worth on articles that the fit did not see.
"""

import bz2
import lzma
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from lxml import etree

from ontology.arrays.segments import best_of, softmax
from ontology.arrays.types import Features, Floats, Integers, Mask, Stored
from ontology.layers.entry import title_of
from ontology.readers.article import ENGLISH_WIKI, SIMPLE_WIKI, page_id
from ontology.readers.wikitext import Site, parse_page
from ontology.store.loading import open_ontology
from ontology.store.ontology import Ontology
from skmt.tagger.annotation import Text
from skmt.tagger.candidates.generation import listed_candidates
from skmt.tagger.models import MODELS
from skmt.tagger.names.linker import EntityLinker
from skmt.tagger.names.surnames import Surnames
from skmt.tagger.tagger import Tagger
from skmt.tagger.text.spelling import LOWER
from skmt.tagger.text.usage import PERSON, realms_of
from training.datasets import KNOWLEDGE
from training.datasets.shortened_names import SOMEONE, Passage, in_batches, shortened_sentences
from training.datasets.wikipedia_samples import DUMPS, members
from training.softmax import fit_softmax

_HEADING = re.compile(r"\n==.*")
_KNOWN_BY_SURNAME = 0.35
_FOLDS = 4
_PENALTY = 2e-3


@dataclass(frozen=True, slots=True)
class Examples:
    """One row for each meaning of each linked name, the last of which is "none of these"."""

    features: Features
    owners: Integers
    right: Mask
    pages: Integers

    def table(self, names: Sequence[str]) -> Floats:
        return np.column_stack([self.features[name] for name in names])


def _pages() -> Iterator[tuple[str, str]]:
    for name in DUMPS:
        data = (bz2 if name.endswith("bz2") else lzma).decompress((KNOWLEDGE / "mediawiki-xml" / name).read_bytes())
        for page in etree.fromstring(data, etree.XMLParser(recover=True, huge_tree=True)).iter("{*}page"):
            yield page.findtext("{*}title", ""), page.findtext("{*}revision/{*}text", "")
    for name, text in members(KNOWLEDGE / "enwiki-wikitext/assorted.tar.xz"):
        yield name.replace("-", " "), text


def passages() -> Iterator[Passage]:
    for number, (title, wikitext) in enumerate(_pages()):
        for section in _HEADING.split(wikitext):
            article = parse_page(title, section, Site())
            if len(article.lead) > 300:
                targets = {link.anchor: link.target for link in article.links}
                yield Passage(number, article.lead, targets, page_id(ENGLISH_WIKI, title))


def by_surnames(passage: Passage, ontology: Ontology) -> Passage | None:
    """The passage with its well-known people called as headlines call them, which Wikipedia's links seldom do."""
    text, targets = passage.text, {}
    for anchor, concept in zip(passage.targets, ontology.find_all(list(passage.targets.values())), strict=True):
        is_known = concept >= 0 and ontology.popularity[concept] > _KNOWN_BY_SURNAME
        if is_known and anchor.count(" ") == 1 and anchor.istitle() and realms_of(concept, ontology) == PERSON:
            text, targets[anchor.split()[1]] = text.replace(anchor, anchor.split()[1]), passage.targets[anchor]
    return replace(passage, text=text, targets=targets) if text != passage.text else None


def _is_namesake(anchor: str, target: str) -> bool:
    """Whether a link surely leads to something else of this name, as "Paris" to "Paris, Illinois" does.

    Other titles may be redirects to a candidate, or a side of it, as "Germany national football team" is.
    """
    title = title_of(target)
    initials = "".join(word[0] for word in title.split() if word[0].isupper())
    surname = title.endswith(f" {anchor}") and title.istitle() and title.count(" ") == 1
    return target == SOMEONE or title.startswith((f"{anchor} (", f"{anchor}, ")) or initials == anchor or surname


def examples_of(batch: Sequence[Passage], linker: EntityLinker, tagger: Tagger) -> Examples:
    parsed, ontology = tagger.parse([Text(passage.text) for passage in batch]), tagger.ontology
    words, lexicon = parsed.words, ontology.lexicon
    all_english = replace(parsed.languages, english=np.ones(len(batch), bool))
    found = listed_candidates(replace(parsed, languages=all_english), ontology)
    # The ontology's links of the article's own subject are the very answers.
    subjects = ontology.find_all([passage.subject for passage in batch])
    found = found.keep(found.concepts != subjects[words.documents[found.matches.firsts]][found.owners])
    found = Surnames(ontology).added(found, words, parsed.names)
    found = found.keep((lexicon.cases[found.senses] != LOWER) | (lexicon.ranks[found.senses] == 0))
    matches, documents = found.matches, words.documents[found.matches.firsts]
    ranking = linker.ranking(found, np.full(len(matches), -1), parsed)
    owners = np.concatenate([found.owners, np.arange(len(matches))])
    features = {name: np.pad(values, (0, len(matches))) for name, values in ranking.features.items()}
    features |= {name: np.pad(values, (len(found.owners), 0)) for name, values in ranking.of_unknown.items()}

    anchors, left = words.written(matches.firsts, matches.ends), [dict(passage.targets) for passage in batch]
    targets = [left[each].pop(anchor, "") for each, anchor in zip(documents.tolist(), anchors, strict=True)]
    right = found.concepts == ontology.find_all(targets)[found.owners]
    in_simple = [SIMPLE_WIKI + target.removeprefix(ENGLISH_WIKI) for target in targets]
    right |= found.concepts == ontology.find_all(in_simple)[found.owners]
    namesake = np.array(list(map(_is_namesake, anchors, targets)))
    usable = (found.any(right) | namesake) & (words.cases[matches.firsts] != LOWER)
    order = np.argsort(owners, kind="stable")
    rows = order[usable[owners[order]]]
    pages = np.array([passage.page for passage in batch])[documents[owners[rows]]]
    right = np.concatenate([right, ~found.any(right)])
    return Examples({name: values[rows] for name, values in features.items()}, owners[rows], right[rows], pages)


def all_examples(sections: Sequence[Passage], linker: EntityLinker, tagger: Tagger) -> Examples:
    parts = [examples_of(batch, linker, tagger) for batch in in_batches(sections)]
    return Examples(
        {name: np.concatenate([part.features[name] for part in parts]).astype(float) for name in parts[0].features},
        np.concatenate([part.owners + (number << 32) for number, part in enumerate(parts)]),
        np.concatenate([part.right for part in parts]),
        np.concatenate([part.pages for part in parts]),
    )


def fit(examples: Examples, names: Sequence[str], rows: Mask | slice = slice(None)) -> Floats:
    owners = np.unique(examples.owners[rows], return_inverse=True)[1]
    return fit_softmax(examples.table(names)[rows], owners, examples.right[rows], _PENALTY)


def report(examples: Examples) -> None:
    kinds = list(dict.fromkeys(name.partition(":")[0] for name in examples.features))
    owners = np.unique(examples.owners, return_inverse=True)[1]
    print(f"{owners[-1] + 1:,} linked names. Held-out errors and log loss:")
    for left_out in ["nothing", *kinds]:
        names = [name for name in examples.features if name.partition(":")[0] != left_out]
        scores = np.zeros(len(owners))
        for fold in range(_FOLDS):
            held = examples.pages % _FOLDS == fold
            scores[held] = examples.table(names)[held] @ fit(examples, names, ~held)
        errors = 1 - examples.right[best_of(scores, owners)]
        loss = -np.log(np.bincount(owners, softmax(scores, owners) * examples.right))
        print(f"  without {left_out:14} {errors.mean():.2%}  {loss.mean():.4f}")


def train() -> dict[str, Stored]:
    ontology = open_ontology()
    tagger = Tagger(ontology)
    sections = list(passages())
    sections += [*filter(None, [by_surnames(each, ontology) for each in sections]), *shortened_sentences(tagger)]
    weights: dict[str, float] = defaultdict(float, {"popularity: among its rivals": 1.0})
    # Activation spreads from the names that are sure, which takes weights to tell.
    for _ in range(2):
        examples = all_examples(sections, EntityLinker(ontology, weights), tagger)
        weights = dict(zip(examples.features, fit(examples, list(examples.features)).tolist(), strict=True))
    report(examples)
    return {name: np.array(weight, np.float32) for name, weight in weights.items()}


if __name__ == "__main__":
    np.savez(MODELS / "entity-linking.npz", allow_pickle=False, **train())
