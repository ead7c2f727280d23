"""Which queries are sentences, and what a sentence asks for: its content words and its concepts."""

from collections import Counter
from functools import lru_cache
from itertools import groupby, pairwise

from msgspec import Struct

from ontology.store.ontology import Ontology
from ontology.text.common_words import COMMON_WORDS
from ontology.text.language import ENGLISH, detect_language
from ontology.text.tokens import fold
from skmt.search import conditions as c
from skmt.search.index.terms import forms_of, is_unspaced
from skmt.search.view import View
from skmt.tagger.annotation import Text

CONCEPT_BOOST = 0.1
_MOST_CONCEPTS = 20

FUNCTION_WORDS = frozenset(
    """
    a about above after again against all also am among an and any anyone anything are as at be because been before
    being below between both but by can could did do does doing done during each either else for from further had has
    have having he her here hers him his how however i if in into is it its itself just me might more most much must my
    neither no nor not of off on once only onto or other our out over own s same shall she should so some such t than
    that the their them then there these they this those through thus to too under until up upon very via was we were
    what when where whether which while who whom whose why will with within without would yet you your
    aber als auch auf aus bei das dass dem den der des ein eine einem einen einer eines es fur ist im nach nicht oder
    sich sie sind und von warum welche wie wird zu zum zur
    au aux avec ce dans de du en est et la le les pour que qui sur un une del el las los para por una y
    """.split()
)
_QUESTION_WORDS = frozenset(
    """
    how what when where which who whom whose why
    wann warum was welche welcher welches wer wie wieso wo pourquoi quand quel quelle quelles quels
    """.split()
)
_SHORTEST_QUESTION, _SHORTEST_STATEMENT, _SHORTEST_PHRASE, _MOST_KEYWORDS = 3, 4, 5, 7
_CHARACTERS_IN_A_WORD = 2
"""About, in a script without spaces."""


class Sentence(Struct, frozen=True):
    text: str
    words: tuple[tuple[str, ...], ...]
    concepts: tuple[int, ...]
    condition: c.Condition
    """Any of its words and concepts."""


def is_sentence(text: str) -> bool:
    """Or a question, as opposed to a few keywords or a name such as Bank of New York."""
    pieces = [forms for piece in text.split() if (forms := forms_of(piece))]
    length = sum(max(sum(map(is_unspaced, forms)) // _CHARACTERS_IN_A_WORD, 1) for forms in pieces)
    is_glue = [all(form in FUNCTION_WORDS for form in forms) for forms in pieces]
    if all(is_glue):
        return False
    return (
        (length > 1 and text.endswith(("?", "？", "؟")))
        or (length >= _SHORTEST_QUESTION and pieces[0][0] in _QUESTION_WORDS)
        or (length >= _SHORTEST_STATEMENT and text.endswith((".", "!", "。")))
        or (length >= _SHORTEST_PHRASE and any(is_glue))
        or length > _MOST_KEYWORDS
    )


def content_words(sentence: str) -> list[tuple[str, ...]]:
    """Each is a word, or in a script without spaces a pair of neighbouring characters."""
    words: list[tuple[str, ...]] = []
    for unspaced, run in groupby(forms_of(sentence), is_unspaced):
        forms = list(run)
        words += pairwise(forms) if unspaced and forms[1:] else [(form,) for form in forms]
    glue = FUNCTION_WORDS
    # Only in their own language are "die" and "mit" sure to be function words.
    if (language := detect_language(sentence)) != ENGLISH:
        glue = glue.union(map(fold, COMMON_WORDS.get(language, ())))
    return list(dict.fromkeys([each for each in words if each[0] not in glue] or words))


def query_concepts(view: View, sentence: str) -> list[int]:
    """Those that the tagger finds and the user has not blocked."""
    return [number for number in _mentioned(view.ontology, sentence) if not view.blocked.hidden[number]]


@lru_cache(64)
def _mentioned(ontology: Ontology, sentence: str) -> list[int]:
    from skmt.tagger.options import Options
    from skmt.tagger.subjects.tagger import collection_tagger

    tagger, texts = collection_tagger(ontology, Options()), [Text(sentence)]
    counts = Counter(tagger.general.meanings(texts[0]).mentions.concepts.tolist())
    if tagger.finder:
        [subjects] = tagger.subjects(texts, tagger.general.annotate(texts))
        counts.update(ontology.find_all(subjects.concepts).tolist())
    return [number for number, _ in counts.most_common(_MOST_CONCEPTS)]
