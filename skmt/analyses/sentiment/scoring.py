"""From opinion tokens to a verdict: weigh each word of the lexicon by the words around it, then balance the sums."""

from dataclasses import dataclass
from itertools import compress, count
from typing import NamedTuple

from skmt.analyses.sentiment.lexicon import Lexicon
from skmt.analyses.sentiment.polarities import Polarity
from skmt.analyses.sentiment.tokens import FROWN, PAUSE, SMILE


def _tokens(words: str) -> frozenset[bytes]:
    return frozenset(words.encode().split())


_NEGATIONS = _tokens(
    """not no never neither nor without hardly barely scarcely nothing none nobody cannot can't cant don't dont doesn't
    doesnt didn't didnt isn't isnt wasn't wasnt aren't weren't won't wouldn't couldn't shouldn't haven't hasn't ain't
    lacks lacking
    nicht nie niemals nichts nix kein keine keinen keinem keiner keines keineswegs keinesfalls ohne kaum weder"""
)
_STRONGER = _tokens(
    """very so really extremely absolutely utterly totally truly incredibly completely highly thoroughly
    sehr echt total wirklich absolut extrem voll richtig äusserst völlig mega"""
)
_CONTRASTS = _tokens("but however yet aber jedoch sondern")
_CLAUSE_ENDS = _CONTRASTS | {PAUSE, b"!", b"?", SMILE, FROWN}
_ONLY = _tokens("only just nur")
_MODIFIERS = _NEGATIONS | _STRONGER
_NEEDS_SUBJECT = _tokens("like mag")
"""Opinions only in "I like" and "das mag ich nicht"."""
_SUBJECTS = _tokens("i we really ich don't didn't doesn't not dont")
_PERSONAL = _tokens("i i'm i've my me ! ich mir mich mein meine")
"""The writer's own voice, in whose presence an evaluative word is likelier to be an opinion."""

_REACH = 4
_NEGATED_PRAISE, _NEGATED_BLAME = -0.9, -0.4
"""Not good is nearly bad, while not bad is faint praise."""
_STRENGTHENED, _CONCEDED = 1.5, 0.5
_BLAME = 1.15
"""People praise more readily than they blame, so that blame says more."""
_LEAST_OPINION, _OPINION_A_TOKEN, _PERSONAL_EASE = 0.3, 0.018, 0.5
_LEAST_BALANCE = 0.05


@dataclass(frozen=True, slots=True)
class Sentiment:
    label: Polarity
    score: float
    """From -1, wholly negative, to 1."""


class Opinion(NamedTuple):
    praise: float
    blame: float
    """Neither is negative."""


def opinion_of(tokens: list[bytes], lexicon: Lexicon) -> Opinion:
    praise = blame = 0.0
    uses: dict[bytes, int] = {}
    for place in compress(count(), map(lexicon.__contains__, tokens)):
        word = tokens[place]
        # A word that keeps coming back is the text's subject, not its verdict.
        uses[word] = use = uses.get(word, 0) + 1
        weight = _in_context(tokens, place, lexicon[word]) / use
        if weight > 0:
            praise += weight
        else:
            blame -= weight
    return Opinion(praise, blame)


def _in_context(tokens: list[bytes], place: int, weight: float) -> float:
    before, after = tokens[max(place - _REACH, 0) : place], tokens[place + 1 : place + 1 + _REACH]
    if tokens[place] in (SMILE, FROWN):
        return weight
    if tokens[place] in _NEEDS_SUBJECT and _SUBJECTS.isdisjoint(before[-1:]) and b"ich" not in after[:1]:
        return 0
    negated = False
    if not _MODIFIERS.isdisjoint(before):
        clause = _until_pause(before[::-1])
        negated = not _NEGATIONS.isdisjoint(clause) and _ONLY.isdisjoint(clause)
        if not negated and not _STRONGER.isdisjoint(clause[:1]):
            weight *= _STRENGTHENED
    # German puts the negation of a verb last: "das gefällt mir nicht".
    if negated or (b"nicht" in after and _until_pause(after)[-1:] == [b"nicht"]):
        weight *= _NEGATED_PRAISE if weight > 0 else _NEGATED_BLAME
    return weight if _CONTRASTS.isdisjoint(after) else weight * _CONCEDED


def _until_pause(tokens: list[bytes]) -> list[bytes]:
    return next((tokens[:place] for place, token in enumerate(tokens) if token in _CLAUSE_ENDS), tokens)


def _needed(total: float, tokens: list[bytes]) -> float:
    """How much praise and blame make a text of this length an opinion."""
    needed = _LEAST_OPINION + _OPINION_A_TOKEN * len(tokens)
    eased = needed * _PERSONAL_EASE
    return eased if total > eased and not _PERSONAL.isdisjoint(tokens) else needed


def is_opinionated(tokens: list[bytes], lexicon: Lexicon) -> bool:
    total = sum(opinion_of(tokens, lexicon))
    return total >= _needed(total, tokens)


def sentiment_of(tokens: list[bytes], lexicon: Lexicon) -> Sentiment:
    """Neutral if opinion is sparse for the text's length, or if praise and blame cancel out."""
    praise, blame = opinion_of(tokens, lexicon)
    total = praise + blame
    needed = _needed(total, tokens)
    balance = (praise - _BLAME * blame) / (praise + _BLAME * blame or 1)
    score = round(balance * total / (total + needed), 3) + 0.0
    if total < needed or abs(balance) < _LEAST_BALANCE:
        return Sentiment("neutral", score)
    return Sentiment("positive" if balance > 0 else "negative", score)
