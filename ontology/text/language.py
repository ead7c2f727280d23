"""Which language a text is in, judged by its script and its commonest words."""

import re
import unicodedata
from collections import Counter
from functools import cache

from ontology.text.common_words import COMMON_WORDS

ENGLISH = "en"
UNDETERMINED = "und"

_SAMPLE = 400
_OTHER_SCRIPT = re.compile("[^\0-\u024f\u2000-\u20cf]")
"""Neither a Latin letter, nor punctuation, nor a currency."""
_WORD = re.compile(r"(?<![\w@./=-])[^\W\d_]++(?![\w@/=-]|\.\w)")
"""Not the pieces of an address or a header, where "com" and "de" are no words."""
_ENGLISH_WORDS = COMMON_WORDS[ENGLISH]
_OTHERS = frozenset[str]().union(*(words for code, words in COMMON_WORDS.items() if code != ENGLISH))
_PLAINLY_ENGLISH, _FOREIGN = _ENGLISH_WORDS - _OTHERS, _OTHERS - _ENGLISH_WORDS

# Scripts that, near enough, belong to one language, by the first word of their letters' Unicode names.
_SCRIPTS = {
    "ARMENIAN": "hy", "BENGALI": "bn", "CJK": "zh", "GEORGIAN": "ka", "GREEK": "el", "GUJARATI": "gu",
    "GURMUKHI": "pa", "HANGUL": "ko", "HEBREW": "he", "HIRAGANA": "ja", "KANNADA": "kn", "KATAKANA": "ja",
    "KHMER": "km", "MALAYALAM": "ml", "TAMIL": "ta", "TELUGU": "te", "THAI": "th",
}  # fmt: skip
# For shared scripts, the language to assume if the common words do not tell.
_SHARED_SCRIPTS = {"ARABIC": "ar", "CYRILLIC": "ru", "DEVANAGARI": "hi"}


def detect_language(text: str) -> str:
    """An ISO 639-1 code, or `und` for a few words, a table, or a language that is not known here."""
    sample = _sample(text)
    pieces = sample.split()
    if len(_PLAINLY_ENGLISH.intersection(pieces)) >= max(3, len(pieces) // 20):
        return ENGLISH
    if sample.isascii() and _FOREIGN.isdisjoint(pieces := sample.lower().split()):
        return UNDETERMINED if _PLAINLY_ENGLISH.isdisjoint(pieces) else ENGLISH
    script = "LATIN" if _OTHER_SCRIPT.search(sample) is None else _main_script(sample)
    if script in _SCRIPTS:
        return _SCRIPTS[script]
    if script == "LATIN":
        return _vote(_WORD.findall(sample), script) or UNDETERMINED
    return _vote(sample.lower().split(), script) or _SHARED_SCRIPTS.get(script, UNDETERMINED)


def _sample(text: str) -> str:
    """Three places of a long text, so that an abstract or a cover page in another language does not decide."""
    if len(text) <= 3 * _SAMPLE:
        return text
    return " ".join(text[start : start + _SAMPLE] for start in (0, len(text) // 3, len(text) * 2 // 3))


@cache
def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]


def _main_script(sample: str) -> str:
    letters: Counter[str] = Counter()
    for letter, count in Counter(sample).items():
        if letter.isalpha():
            letters[_script(letter)] += count
    # Japanese mixes in Chinese characters, and one such character says as much as several letters.
    if 10 * (letters["HIRAGANA"] + letters["KATAKANA"]) > letters["CJK"]:
        letters["HIRAGANA"] += letters.pop("CJK", 0) + letters.pop("KATAKANA", 0)
    for script in ("CJK", "HIRAGANA", "HANGUL"):
        letters[script] *= 3
    script, count = letters.most_common(1)[0]
    return script if count else "LATIN"


@cache
def _languages_of_words(script: str) -> dict[str, list[str]]:
    languages: dict[str, list[str]] = {}
    for language, words in COMMON_WORDS.items():
        if _script(min(words)[0]) == script:
            for word in words:
                languages.setdefault(word, []).append(language)
    return languages


def _vote(words: list[str], script: str) -> str | None:
    languages = _languages_of_words(script)
    in_lower_case = list(filter(str.islower, words))
    # Among lower-case words, a capital marks a name, such as "Los Angeles" or "De La Rue", except at the start.
    if len(in_lower_case) * 4 > len(words):
        lowered = in_lower_case if words[0].islower() else [words[0].lower(), *in_lower_case]
    else:
        lowered = list(map(str.lower, words))
    votes: dict[str, float] = {}
    distinct: Counter[str] = Counter()
    for word, count in Counter(filter(languages.__contains__, lowered)).items():
        for language in languages[word]:
            # One word repeated down a table's column is little evidence, and so is a word that languages share.
            votes[language] = votes.get(language, 0) + (count / len(languages[word])) ** 0.5 * min(len(word), 2) / 2
            distinct[language] += 1
    if not votes:
        return None
    best = max(votes, key=lambda language: (votes[language], language == ENGLISH))
    enough = (1 if best == ENGLISH else 2 if len(lowered) < 10 else 3) + len(set(lowered)) // 30
    return best if distinct[best] >= enough and votes[best] >= enough / 2 else None
