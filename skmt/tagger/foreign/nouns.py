"""Where a text in another language has the nouns and names of its bundle."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ontology.arrays.segments import among, shifted
from ontology.arrays.types import Integers, Mask
from ontology.languages.bundle import LONGEST_PHRASE, plain
from ontology.text.tokens import tokenize
from skmt.tagger.annotation import Span
from skmt.tagger.foreign import vocabulary as v
from skmt.tagger.foreign.names import surnames
from skmt.tagger.foreign.vocabulary import NO_ENTRY, LookedUp, Vocabulary
from skmt.tagger.matches import Matches
from skmt.tagger.names.finder import modelled_languages
from skmt.tagger.text.sentences import HYPHEN
from skmt.tagger.text.spelling import NUMBER


@dataclass(frozen=True, slots=True, eq=False)
class Entries:
    """Matches, which may overlap, each with its entry in the bundle. A compound's head has a name of no words."""

    matches: Matches
    entries: Integers

    @classmethod
    def of(cls, firsts: Integers, ends: Integers, starts: Integers, stops: Integers, entries: Integers) -> Self:
        none = np.full(len(firsts), -1)
        return cls(Matches(firsts, ends, none, none, starts, stops, ends - firsts), entries)


def nouns_in(text: LookedUp) -> Entries:
    words, single = text.words, np.flatnonzero(_single_words(text))
    firsts, ends, entries = np.array(list(_phrases(text)), np.int64).reshape(-1, 3).T
    firsts, ends = np.append(single, firsts), np.append(single + 1, ends)
    starts = words.starts[firsts] + text.elisions[firsts]
    found = Entries.of(firsts, ends, starts, words.ends[ends - 1], np.append(text.entries[single], entries))
    found.matches.name_lengths[: len(single)] = ~text.are(v.BY_HEAD)[single]
    return found


def given_nouns(spans: Sequence[tuple[int, Span]], text: LookedUp) -> Entries:
    """Of spans that came with the texts, each with the start of its body: those whose lemma or words are known."""
    words, rows = text.words, []
    for body, span in spans:
        start, end = body + span.start, body + span.end
        names = ((span.lemma or "").replace("_", " "), words.text[start:end])
        if names[1].strip() and (entry := _entry_of(names, text.vocabulary)) != NO_ENTRY:
            rows.append((start, end, entry))
    starts, stops, entries = np.array(rows, np.int64).reshape(-1, 3).T
    firsts, ends = np.searchsorted(words.ends, starts, "right"), np.searchsorted(words.starts, stops)
    kept = firsts < ends
    return Entries.of(firsts[kept], ends[kept], starts[kept], stops[kept], entries[kept])


def _entry_of(names: Sequence[str], vocabulary: Vocabulary) -> int:
    """Failing the whole of any name, its head."""
    bundle = vocabulary.bundle

    def of_word(word: str) -> int:
        return vocabulary.facts(word.title() if word.islower() and bundle.grammar.capitalises_nouns else word)[0]

    for name in names:
        entry = of_word(name) if name.isalpha() else bundle.entry(name)
        if entry is not None and entry != NO_ENTRY and bundle.sense_counts[entry]:
            return entry
    heads = (words[0 if bundle.grammar.adjectives_follow else -1] for name in names if (words := tokenize(name)))
    return next((entry for entry in map(of_word, heads) if entry != NO_ENTRY), NO_ENTRY)


def _single_words(text: LookedUp) -> Mask:
    words, common = text.words, text.are(v.COMMON)
    known = (text.entries != NO_ENTRY) & ~surnames(text)
    # Zimmermann is no kind of man. Only a name model of the language tells Islam from Siemens, which is seldom a unit.
    suspect = v.BY_HEAD if text.vocabulary.bundle.code in modelled_languages() else v.BY_HEAD | v.COGNATE
    known &= ~(common & text.capital & text.are(suspect) & text.english_names)
    nouns = _by_capitals(text) if text.vocabulary.bundle.grammar.capitalises_nouns else _by_neighbours(text)
    sure_of_capital = ~text.forced | ~text.are(v.DOUBTFUL | v.STOP)
    in_longer_name = (shifted(words.gaps, -1) == HYPHEN) & shifted(text.capital & ~common, -1)
    marks: Mask = known & np.where(common, nouns, text.capital & sure_of_capital & ~in_longer_name)
    return marks


def _by_capitals(text: LookedUp) -> Mask:
    """At the start of a sentence, "Leben" may be a verb, unless the document has the noun elsewhere."""
    sure = text.capital & ~(text.forced & text.are(v.DOUBTFUL | v.STOP))
    # In "Deutsche Bahn", the first word is an adjective.
    sure &= ~(text.are(v.DOUBTFUL) & shifted(text.follow(text.capital) & text.capital, -1) & _inflected(text))
    return sure | text.capital & text.forced & ~text.are(v.STOP) & _elsewhere(sure, text)


def _inflected(text: LookedUp) -> Mask:
    """Of the doubtful words with a capital, those that end as an adjective does."""
    marks = text.are(v.DOUBTFUL) & text.capital
    written = (text.words.cache.texts[number] for number in text.words.numbers[marks].tolist())
    marks[marks] = [word.endswith(("e", "en", "er", "es")) for word in written]
    return marks


def _by_neighbours(text: LookedUp) -> Mask:
    """A word that is also a verb or an adjective needs its determiner, and what follows a noun is an adjective."""
    words, doubtful = text.words, text.are(v.DOUBTFUL)
    known = text.are(v.COMMON) & ~text.are(v.DETERMINER | v.PREPOSITION)
    modifier = text.are(v.MODIFIER)
    determined = text.follow(text.are(v.DETERMINER) | (words.kinds & NUMBER > 0)) | text.are(v.AFTER_DETERMINER)
    determined |= text.follow(determined & modifier)
    governed = text.follow(text.are(v.PREPOSITION)) | text.are(v.AFTER_PREPOSITION)
    known &= ~modifier & ~(text.are(v.STOP) & ~determined)
    sure = known & determined
    if text.vocabulary.bundle.grammar.adjectives_follow:
        content = (words.lengths > 3) & ~text.are(v.STOP | v.MODIFIER)
        free = ~text.follow(content & (determined | governed | known))
        free &= ~text.follow(text.are(v.STOP)) | _elsewhere(sure, text)  # A verb follows "elle" or "que".
    else:
        sure &= ~(doubtful & shifted(text.follow(known) & known, -1))
        free = np.ones(len(known), bool)
    nouns = sure | known & (~doubtful & (governed | free) | governed & _elsewhere(sure, text))
    # "Le Monde" and "Banco Central" are names, but "el Gobierno" is the government.
    proper = text.capital & ~text.forced
    in_name = text.follow(proper) | shifted(text.follow(proper) & proper, -1)
    marks: Mask = nouns & (~proper | determined & ~in_name) & ((words.gaps != HYPHEN) | free & ~proper)
    return marks


def _elsewhere(marks: Mask, text: LookedUp) -> Mask:
    """Mark the tokens whose entry is that of a marked one in their document."""
    keys, known = text.words.documents.astype(np.int64) << 32 | text.entries, text.entries != NO_ENTRY
    found = np.zeros(len(marks), bool)
    found[known] = among(keys[known], keys[marks & known])
    return found


def _phrases(text: LookedUp) -> Iterator[tuple[int, int, int]]:
    """Each one's first token, end and entry."""
    words, vocabulary = text.words, text.vocabulary
    goes_on = np.append(text.are(v.IN_PHRASE) & words.continues[:-1], False)
    firsts = np.flatnonzero(text.are(v.STARTS_PHRASE) & goes_on[1:] & (text.capital | ~text.are(v.STOP)))
    bundle, texts, numbers = vocabulary.bundle, words.cache.texts, words.numbers
    for first, skipped in zip(firsts.tolist(), text.elisions[firsts].tolist(), strict=True):
        key, last = vocabulary.stem(texts[numbers[first]][skipped:]), first + 1
        while goes_on[last] and last - first < LONGEST_PHRASE:
            key = f"{key} {vocabulary.stem(texts[numbers[last]])}"
            if (entry := bundle.phrases.get(key)) is not None and _is_written_so(entry, first, last, text):
                yield first, last + 1, entry
            last += 1


def _is_written_so(entry: int, first: int, last: int, text: LookedUp) -> bool:
    """A name, and in German any noun, has a capital. Words of one stem but other lengths are other words."""
    lemma = text.vocabulary.bundle.lemmas[entry]
    written = text.words.ends[last] - text.words.starts[first] - text.elisions[first]
    has_capital = text.capital[first] or text.capital[last]
    return bool((lemma.islower() or has_capital) and abs(written - len(plain(lemma))) <= last - first + 2)
