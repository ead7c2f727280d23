"""What the name finder's network reads. Training calls the same functions, on text in any language."""

from dataclasses import dataclass

import numpy as np

from ontology.arrays.segments import groups_of, shifted
from ontology.arrays.tables import HashIndex, Tables
from ontology.arrays.types import Floats, Integers, Mask, TokenIds, Vectors
from ontology.store.ontology import Ontology
from ontology.text.vectors import unit_rows
from skmt.tagger.names.lists import IN_FAMOUS_NAME, PHRASE_CODES, uses_by_sort
from skmt.tagger.text.contexts import Contexts
from skmt.tagger.text.parts_of_speech import TAGS
from skmt.tagger.text.sentences import HYPHEN, PARAGRAPH
from skmt.tagger.text.spelling import CAPITALISED, CAPITALS, FUNCTION, LOWER, NUMBER, POSSESSIVE, WORD
from skmt.tagger.text.traits import LENGTH, UNREADABLE
from skmt.tagger.text.usage import usage_of
from skmt.tagger.text.word_cache import WordCache
from skmt.tagger.text.words import LOOKS, Words

REACH = 3
"""How many tokens on each side the first layer sees."""
AFFIXES = 4093
"""The rows among which words' beginnings and endings are hashed."""
_TOPIC = 32
"""The leading dimensions of a document's vector, which tell sport from business."""
DOCUMENT_INPUTS = _TOPIC + 2
LAYOUTS, ROLES, ECHOES = LOOKS * (PARAGRAPH + 1) * 3, len(TAGS) * PHRASE_CODES, 4
"""How many values those fields of `TokenInputs` have."""

_SHORT = 4
_PRIMES = np.array([1_000_003, 50_021, 1223, 37])
_KIND_BITS, _ROLE_BITS = 1 << np.arange(14), 1 << np.arange(8)


@dataclass(frozen=True, slots=True, eq=False)
class WordInputs:
    """What depends on a word alone. Every array has a row for each word."""

    vectors: Vectors
    spelling: Floats
    listed: Floats
    """How the word is used, as a name of each sort and as a part of names."""
    rows: Integers
    """In the model's table of common words, or 0."""
    affixes: Integers


@dataclass(frozen=True, slots=True, eq=False)
class TokenInputs:
    judged: TokenIds
    """The tokens that may be in a name. No others are judged."""
    near: TokenIds
    """The tokens within reach of those."""
    layouts: Integers
    roles: Integers
    """Shape (near,): case, spacing and place in the sentence; part of speech, and place in a listed phrase."""
    windows: Integers
    """Shape (judged, 2 * REACH + 1): rows of `near`, counted from 1, or 0 beyond the edge of the text."""
    sides: Integers
    """Shape (judged, 2): the rows of `judged` just before and after, likewise."""
    same_word: Integers
    """Shape (judged,): one number for each word of each document."""
    echoes: Integers
    """Shape (judged,): whether the document has the word in lower case (1), and with a telling capital (2)."""


def word_inputs(numbers: Integers, cache: WordCache, model: Tables, index: HashIndex, ontology: Ontology) -> WordInputs:
    """`index` finds a word's row in the model's `name_parts` and `word_rows`, whose last row is for all others."""
    texts, keys = (list(map(each.__getitem__, numbers.tolist())) for each in (cache.texts, cache.keys))
    lengths = np.fromiter(map(len, keys), np.int64, len(keys))
    hashes, usage = cache.hashes.values[numbers], usage_of(numbers, cache)
    places = index.find(hashes)
    spelling = [
        cache.kinds.values[numbers, None] & _KIND_BITS > 0,
        cache.roles.values[numbers, None] & _ROLE_BITS > 0,
        np.log1p(lengths) - 1.5,
        np.fromiter(map(str.istitle, texts), bool, len(texts)),  # "iPhone" and "BankAmerica" are not.
        np.log1p(cache.statistics.values[numbers, LENGTH]) - 1.5,
    ]
    counts = np.column_stack(
        [
            usage.lower,
            usage.capital,
            model["name_parts"][places],
            uses_by_sort(ontology.lexicon.lookup(hashes), ontology),
        ]
    )
    return WordInputs(
        unit_rows(cache.vectors(numbers)),
        np.column_stack(spelling).astype(np.float32),
        np.hstack([np.log1p(counts, dtype=np.float32) / 3, counts > 0]),
        model["word_rows"][places].astype(np.int64),
        _affixes(keys, lengths),
    )


def _affixes(keys: list[str], lengths: Integers) -> Integers:
    """Shape (words, 3): hashes of the first three letters, the last two and the last four."""
    gap = " " * 4
    letters = np.frombuffer(gap.join(["", *keys, ""]).encode("utf-32-le", "surrogatepass"), np.uint32)
    ends = np.cumsum(lengths + len(gap))
    parts = [(ends - lengths)[:, None] + np.arange(3), ends[:, None] - [1, 2], ends[:, None] - [1, 2, 3, 4]]
    return np.column_stack([letters[part] @ _PRIMES[-part.shape[1] :] % AFFIXES for part in parts])


def token_inputs(words: Words, codes: Integers, wanted: Mask, native: Mask) -> TokenInputs:
    """`codes` are the `phrase_codes`. Of the documents, some are `wanted`, and some are in the model's language."""
    judged = np.flatnonzero(_may_be_in_names(words, codes, native) & wanted[words.documents])
    places = judged[:, None] + np.arange(-REACH, REACH + 1)
    # A number for each title and each body, padded so that no window is out of range.
    parts = np.pad(3 * words.documents + words.fields, REACH, constant_values=-1)
    is_near = np.zeros(len(parts), bool)
    is_near[places + REACH] = True
    is_near[:REACH] = is_near[-REACH:] = False
    near = np.flatnonzero(is_near) - REACH
    rows = np.zeros(len(parts), np.int64)
    rows[near + REACH] = np.arange(1, len(near) + 1)
    windows = rows.take(places + REACH) * (parts.take(places + REACH) == parts[judged + REACH, None])

    follows = (judged - shifted(judged, 1, -2) == 1) & (windows[:, REACH - 1] > 0)
    order = np.arange(len(judged))
    sides = np.column_stack([order * follows, (order + 2) * shifted(follows, -1)])
    starts = words.opening[near] + (~words.continues[near]).astype(np.int64)
    layouts = (words.looks[near].astype(np.int64) * (PARAGRAPH + 1) + words.gaps[near]) * 3 + starts
    roles = codes[near].astype(np.int64) * len(TAGS) + words.pos[near]
    return TokenInputs(judged, near, layouts, roles, windows, sides, *_repeats(judged, words))


def document_inputs(words: Words, contexts: Contexts) -> Vectors:
    """Shape (documents, DOCUMENT_INPUTS): what each is about, and whether its writer troubles with capitals."""
    size, starts = len(words.bodies), np.flatnonzero(~words.continues[:-1])
    telling = (words.cases == CAPITALISED) & ~words.opening & ~words.headline
    has_capitals = np.bincount(words.documents.compress(telling), minlength=size) > 0
    lower_starts = np.bincount(words.documents[starts], words.cases[starts] == LOWER, size)
    careless = lower_starts / np.maximum(np.bincount(words.documents[starts], minlength=size), 1)
    return np.column_stack([unit_rows(contexts.documents[:, :_TOPIC]), has_capitals, careless]).astype(np.float32)


def _may_be_in_names(words: Words, codes: Integers, native: Mask) -> Mask:
    kinds, cases, usage, goes_on = words.kinds, words.cases, words.usage, words.continues[:-1]
    capital = (cases == CAPITALISED) | (cases == CAPITALS)
    alone = ~shifted(capital & goes_on, -1) & ~(shifted(capital, 1) & goes_on)
    seeds = capital & ~(
        alone & (kinds & FUNCTION > 0) & (cases == CAPITALISED) & (words.opening | (words.lengths == 1))
    )

    # People type "paris" and "john smithers" too.
    unseen = np.flatnonzero((usage.lower + usage.capital == 0) & (words.lengths > _SHORT))
    typed = (usage.capital > 1.5 * usage.lower + 1) | IN_FAMOUS_NAME[codes]
    typed[unseen] = words.cache.roles.values[words.numbers[unseen]] & UNREADABLE == 0
    seeds |= typed & (cases == LOWER) & native[words.documents]

    # "Bank of the West", "Boeing 747", "McDonald's" and "al-Zawahiri".
    short, hyphened = (words.lengths <= _SHORT) & goes_on, words.gaps == HYPHEN
    after, before = shifted(seeds, 1) & short, shifted(seeds & goes_on, -1) & short
    between = after & (before | shifted(before & (kinds & WORD > 0), -1))
    between |= shifted(between, 1) & before
    attached = after & ((kinds & (NUMBER | POSSESSIVE) > 0) | hyphened) | before & shifted(hyphened, -1)
    marks: Mask = seeds | between | attached
    return marks


def _repeats(judged: TokenIds, words: Words) -> tuple[Integers, Integers]:
    keys, cases = words.keys[judged], words.cases[judged]
    # A small table of the wanted keys' last bits passes over most other tokens.
    wanted = np.zeros(1 << 18, bool)
    bits = (words.keys & np.uint64(len(wanted) - 1)).view(np.int64)
    wanted[bits[judged[(cases != LOWER) & (words.kinds[judged] & (WORD | FUNCTION) == WORD)]]] = True
    lower = words.content[wanted[bits[words.content]] & (words.cases[words.content] == LOWER)]
    examples, groups = groups_of(np.concatenate([keys, words.keys[lower]]))
    mine, telling = groups[: len(judged)], (cases != LOWER) & ~words.opening[judged] & ~words.headline[judged]
    in_lower_case = np.zeros(len(examples), bool)
    in_lower_case[groups[len(judged) :]] = True
    of_content = (cases != LOWER) & (words.kinds[judged] & (WORD | FUNCTION) == WORD)
    elsewhere = np.bincount(mine, telling)[mine] > telling
    return mine, of_content * (in_lower_case[mine] + 2 * elsewhere)
