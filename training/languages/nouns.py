"""A language's nouns and their forms, from its wordnets, simplemma's word list and wordfreq's frequencies."""

import lzma
import math
import tomllib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

import msgspec
from simplemma.strategies.dictionaries.dictionary_factory import DefaultDictionaryFactory
from stopwordsiso import stopwords
from wordfreq import get_frequency_dict

from ontology.arrays.hashing import word_hashes
from ontology.arrays.tables import HashIndex
from ontology.languages.bundle import LONGEST_PHRASE, Grammar, plain
from ontology.text.common_words import COMMON_WORDS
from ontology.text.tokens import fold, tokenize
from ontology.wordnet.database import concepts_by_offset
from skmt.tagger.models import hash_index, load_model
from training.datasets import KNOWLEDGE
from training.languages.dictionaries import NOUN, OTHER, partners, translations

RECIPES = Path(__file__).parents[1] / "data" / "languages.toml"
_FORMS_OF_A_NOUN = 3
"""Where adjectives agree with their nouns, a lemma with more is an adjective or a verb too."""
_FORMS_OF_A_VERB = 7
_WORD_LISTS = ("determiners", "prepositions", "modifiers", "titles", "affixes")


class Recipe(Grammar, frozen=True):
    freedict: str = ""
    lexicons: tuple[str, ...] = ()
    plurals: tuple[tuple[str, str], ...] = ()
    rarest: float = 3.0


def recipes() -> dict[str, Recipe]:
    tables = tomllib.loads(RECIPES.read_text(encoding="utf-8"))
    for table in tables.values():
        table.update({key: plain(value).split() for key, value in table.items() if key in _WORD_LISTS})
    return msgspec.convert(tables, dict[str, Recipe])


def zipf(word: str, code: str) -> float:
    """The logarithm of its uses in a billion words, or 0."""
    return math.log10(get_frequency_dict(code).get(plain(word), 1e-9) * 1e9)


@cache
def _usage_index() -> HashIndex:
    return hash_index(load_model("word-usage")["words"])


def english_uses(word: str) -> tuple[int, int]:
    """How many English articles have it in lower case, and how many with a capital."""
    lower, capital = load_model("word-usage")["counts"][_usage_index().find(word_hashes([fold(word)]))[0]].tolist()
    return lower, capital


def is_english_name(word: str) -> bool:
    lower, capital = english_uses(word)
    return capital > 3 * lower + 2


class Nouns:
    def __init__(self, code: str, recipe: Recipe) -> None:
        self.code, self.recipe = code, recipe
        self.dictionary = dict(DefaultDictionaryFactory().get_dictionary(code).items())
        """The lemma of each form, of any part of speech."""
        self.stop_words = COMMON_WORDS[code] | recipe.determiners | recipe.prepositions
        self._vague = frozenset(map(plain, stopwords(code)))
        self.inflections: dict[str, list[str]] = defaultdict(list)
        for form, lemma in self.dictionary.items():
            if form.isalpha() and plain(form) in get_frequency_dict(code):
                self.inflections[lemma].append(form)
        self.listed: dict[str, Counter[int]] = defaultdict(Counter)
        """For each lemma, how many of the lexicons give it each concept."""
        for lexicon in recipe.lexicons:
            for lemma, concept in sorted(set(self._pairs(lexicon))):
                self.listed[lemma][concept] += 1

    @cached_property
    def attested(self) -> frozenset[str]:
        """The nouns of the lexicons and dictionaries. A phrase that one dictionary gives is mostly a paraphrase."""
        found = (word for word, count in self._in_dictionaries(NOUN).items() if count > (" " in word))
        in_use = (word for word in found if all(zipf(each, self.code) for each in tokenize(word)))
        return frozenset(word for word in in_use if self._may_be(word) and not self._is_other(word)).union(self.listed)

    @cached_property
    def lemmas(self) -> list[str]:
        return sorted(self.attested.union(filter(self._is_noun, self.inflections)))

    @cached_property
    def others(self) -> Counter[str]:
        """The verbs, adjectives and adverbs."""
        return self._in_dictionaries(OTHER)

    def _in_dictionaries(self, word_class: str) -> Counter[str]:
        """Into how many languages each word is translated."""
        own = self.recipe.freedict
        return Counter(word for other in partners(own) for word in translations(own, other, word_class))

    def _is_other(self, word: str) -> bool:
        """A noun is now and then translated by an adjective, or by an inflected form."""
        own = self.recipe.freedict
        count = sum(word in translations(own, other, NOUN) for other in partners(own))
        return count < 2 and (self.others[word] > count or self.dictionary.get(word, word).lower() != word.lower())

    def _pairs(self, lexicon: str) -> Iterator[tuple[str, int]]:
        concepts = concepts_by_offset()
        with lzma.open(KNOWLEDGE / f"wordnets/{lexicon}.tsv.xz", "rt", encoding="utf-8") as lines:
            for line in lines:
                offset, _, lemma = line.strip().replace("_", " ").partition("\t")
                if (concept := concepts.get(int(offset[:8]))) is not None and self._may_be(lemma):
                    yield lemma, concept

    def _may_be(self, lemma: str) -> bool:
        """Symbols such as Na, and phrases that start or end with an article, would match everywhere."""
        tokens, words = tokenize(lemma.replace("'", "").replace("’", "")), plain(lemma).split()
        if not (0 < len(tokens) <= LONGEST_PHRASE and all(map(str.isalpha, tokens))):
            return False
        if len(words) > 1:
            return words[-1] not in self.stop_words and (words[0] not in self.stop_words or not lemma.islower())
        if lemma.isupper():
            return len(lemma) > 1 and words[0] not in self.stop_words
        if self.recipe.capitalises_nouns:
            return not lemma.islower() and (len(lemma) > 2 or len(self.inflections.get(lemma, ())) > 2)
        return len(lemma) > 2

    def _is_noun(self, lemma: str) -> bool:
        """Of a word that no lexicon lists. It may yet be an adjective."""
        forms = self.inflections[lemma]
        if not lemma.isalpha() or len(lemma) < 4 or self.frequency(lemma) < self.recipe.rarest:
            return False
        if (is_english_name(lemma) and len(forms) < _FORMS_OF_A_NOUN) or plain(lemma) in self.stop_words:
            return False
        if self.recipe.capitalises_nouns:
            return lemma.istitle()
        if lemma in self.others:
            return False
        has_plural = any(form in forms for form in self.plurals(lemma))
        return lemma.islower() and has_plural and len(forms) <= _FORMS_OF_A_NOUN and lemma not in self._vague

    def is_written_as_a_noun(self, lemma: str) -> bool:
        if self.recipe.capitalises_nouns:
            return lemma.istitle() and lemma.isalpha()
        return lemma.islower() and lemma not in self.others and bool(self.plurals(lemma))

    def frequency(self, lemma: str) -> float:
        forms = self.inflections.get(lemma, ()) if self.recipe.capitalises_nouns else self.plurals(lemma)
        return max(zipf(form, self.code) for form in (lemma, *forms))

    def plurals(self, lemma: str) -> list[str]:
        """The regular ones that are in use."""
        endings = self.recipe.plurals if lemma.islower() else ()
        made = (lemma.removesuffix(one) + many for one, many in endings if lemma.endswith(one))
        return [form for form in made if form in self.dictionary or zipf(form, self.code)]

    def forms(self, lemma: str) -> list[str]:
        """Other than the lemma. Those of a verb that is spelled like it are not among them."""
        listed = self.inflections.get(lemma, [])
        if self.recipe.capitalises_nouns:
            guessed = [f"{lemma}n"] if lemma.endswith("e") else [] if listed else [f"{lemma}s"]
            return [*listed, *(form for form in guessed if zipf(form, self.code))]
        return [*self.plurals(lemma), *(listed if len(listed) < _FORMS_OF_A_VERB - 2 else [])]

    def is_doubtful(self, form: str, lemma: str) -> bool:
        """Whether the form, which is `plain`, is also a word of another part of speech."""
        other = self.dictionary.get(form)
        if self.recipe.capitalises_nouns:
            return form in self._vague or (other is not None and other.islower())
        most = _FORMS_OF_A_NOUN if self.recipe.adjectives_follow else _FORMS_OF_A_VERB - 2
        return (
            form in self._vague
            or self.others[lemma] > 1
            or (other is not None and (other != lemma.lower() or len(self.inflections[other]) > most))
        )
