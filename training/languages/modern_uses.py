"""How often the English tagger takes each noun for each sense in modern text. SemCor's Russia is the Soviet Union."""

from collections import Counter
from collections.abc import Iterator

from ontology.arrays.segments import groups_of, sums_of
from skmt.tagger.annotation import Text
from skmt.tagger.tagger import Tagger, batches_of
from skmt.tagger.text.sections import sections_of
from training.datasets import KNOWLEDGE, json_lines
from training.tagger.parts_of_speech import masc_documents


def modern_uses(tagger: Tagger) -> Counter[tuple[int, int]]:
    """By the phrase's number in the tagger's lexicon and the concept, in thousandths of a use."""
    uses = Counter[tuple[int, int]]()
    for texts in batches_of(section for text in _texts() for section in sections_of(Text(text))):
        _, found, scores = tagger.score(texts)
        phrases = found.matches.exact[found.owners]
        phrases[found.plural] = found.matches.singular[found.owners[found.plural]]
        examples, groups = groups_of(phrases.astype("i8") << 32 | found.concepts)
        pairs = zip(phrases[examples].tolist(), found.concepts[examples].tolist(), strict=True)
        totals = (1000 * sums_of(scores.probabilities, groups)).astype(int).tolist()
        uses.update(dict(zip(pairs, totals, strict=True)))
    return uses


def _texts() -> Iterator[str]:
    yield from (each["text"] for each in json_lines(KNOWLEDGE / "enwiki-2018-top-leads/top-pagerank-leads.jsonl.xz"))
    yield from (each.text for each in masc_documents())
