"""The default selector: a linear ranker over the candidates' evidence and their closeness to the article's vector."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from ontology.unifier.alignment import Aligned, Subject
from ontology.unifier.classes import Classes, Realm
from ontology.unifier.extraction import CATEGORY, DESCRIPTION, LATER, QUALIFIER, SENTENCE, TITLE
from ontology.unifier.link_pool import LinkPool

WEIGHTS = Path(__file__).parent / "data" / "selector.json"
_MOST_PARENTS = 4

_DEFINING = (SENTENCE, DESCRIPTION)
_SETTLING = (*_DEFINING, QUALIFIER)
_IN_PROSE = (SENTENCE, DESCRIPTION, LATER, QUALIFIER, TITLE, CATEGORY)
_TRUST = {SENTENCE: 1.0, DESCRIPTION: 1.0, QUALIFIER: 0.8, LATER: 0.6, CATEGORY: 0.45, TITLE: 0.45}
_STATED_TRUST = 0.8
_ENOUGH, _ENOUGH_FOR_A_CLASS, _STRONG = 0.4, 0.65, 0.85
_SURE = 0.65
# The realm of a compound's head, and that of the class which its definition gives, if any. Plants, animals and
# foods lend their names too freely: a cash cow is no cow.
_HEAD_WINS = {(Realm.WORK, Realm.IDEA), (Realm.WORK, Realm.WORK)} | {
    (realm, None) for realm in Realm if realm not in (Realm.ORGANISM, Realm.STUFF)
}


@dataclass(frozen=True, slots=True)
class Candidate:
    concept: int
    source: str
    """The one that gave the most evidence."""
    evidence: float
    """About 1 for each source that surely says so."""
    features: dict[str, float]
    score: float


class Selector:
    def __init__(self, classes: Classes, pool: LinkPool) -> None:
        self._classes, self._pool = classes, pool
        self._weights = msgspec.json.decode(WEIGHTS.read_bytes())

    def rank(self, aligned: Sequence[Aligned], subject: Subject) -> list[Candidate]:
        """The candidates with enough evidence, best first."""
        groups: dict[int, list[Aligned]] = {}
        for each in aligned:
            groups.setdefault(each.concept, []).append(each)
        by_source = {concept: _evidence(group, subject) for concept, group in groups.items()}
        evidence = {concept: sum(sources.values()) for concept, sources in by_source.items()}
        enough = _ENOUGH if subject.named else _ENOUGH_FOR_A_CLASS
        defined = {each.concept for each in aligned if each.clue.source in _SETTLING and each.confidence >= _SURE}
        wanted = [each for each in groups if evidence[each] >= enough and self._agrees(each, by_source[each], defined)]
        # A title alone decides only if nothing else does: Red Rooster is a restaurant.
        wanted = [each for each in wanted if set(by_source[each]) != {TITLE}] or wanted
        candidates = []
        for concept, group in groups.items():
            if concept in wanted:
                features = self._features(concept, group, evidence, subject)
                score = sum(self._weights.get(name, 0.0) * value for name, value in features.items())
                source = max(by_source[concept], key=by_source[concept].__getitem__)
                candidates.append(Candidate(concept, source, evidence[concept], features, score))
        candidates.sort(key=lambda candidate: -candidate.score)
        return candidates if subject.named else self._by_head(aligned, candidates)

    def parents(self, ranked: Sequence[Candidate]) -> list[Candidate]:
        """The best candidate, and others of its realm whose evidence is strong. None is above another."""
        if not ranked:
            return []
        classes, best = self._classes, ranked[0]
        realm = classes.realm(best.concept)
        others = [
            each
            for each in ranked[1:]
            if classes.realm(each.concept) is realm
            and each.evidence >= (_STATED_TRUST if best.concept in classes.above(each.concept) else _STRONG)
        ]
        chosen = [best]
        for each in others:
            above = [place for place, kept in enumerate(chosen) if kept.concept in classes.above(each.concept)]
            if above:
                chosen = [
                    each if place == above[0] else kept for place, kept in enumerate(chosen) if place not in above[1:]
                ]
            elif not any(each.concept in classes.above(kept.concept) for kept in chosen):
                chosen.append(each)
        return chosen[:_MOST_PARENTS]

    def _agrees(self, concept: int, sources: Collection[str], defined: Collection[int]) -> bool:
        """A definition settles what the subject is: a chart filed under "Albums" is still a chart."""
        classes, realm = self._classes, self._classes.realm(concept)
        if not defined:
            return True
        # A person or a place may be several things.
        if set(sources) == {CATEGORY} and realm not in (Realm.PERSON, Realm.PLACE):
            return any(each in classes.above(concept) or concept in classes.above(each) for each in defined)
        return realm in map(classes.realm, defined)

    def _by_head(self, aligned: Sequence[Aligned], ranked: list[Candidate]) -> list[Candidate]:
        """A horror movie is a movie and a head coach a coach, though their articles define a genre and a post."""
        realm = self._classes.realm
        for each in aligned:
            is_sure = each.clue.source == TITLE and each.confidence > _SURE and len(each.clue.phrase.words) > 1
            realms = realm(each.concept), realm(ranked[0].concept) if ranked else None
            if is_sure and (realms in _HEAD_WINS or (each.term.listed and " " in each.term.text)):
                return [Candidate(each.concept, TITLE, each.confidence, {}, 0.0)]
        return ranked

    def _features(
        self, concept: int, group: Sequence[Aligned], evidence: Mapping[int, float], subject: Subject
    ) -> dict[str, float]:
        classes = self._classes
        sums: dict[str, float] = {}
        for each in group:
            name = each.clue.source if each.clue.source in _IN_PROSE else "stated type"
            name += ", not first" if name in _DEFINING and each.clue.place else ""
            sums[name] = sums.get(name, 0) + each.confidence / math.sqrt(max(each.clue.place, 1))
        others = [(other, amount) for other, amount in evidence.items() if other != concept]
        above, realm = classes.above(concept), classes.realm(concept)
        same_realm = sum(amount for other, amount in evidence.items() if classes.realm(other) is realm)
        return {name: math.log1p(amount) for name, amount in sums.items()} | {
            "evidence below": math.log1p(sum(amount for other, amount in others if concept in classes.above(other))),
            "evidence above": math.log1p(sum(amount for other, amount in others if other in above)),
            "share of realm": same_realm / sum(evidence.values()),
            "vector": float(classes.vector(concept) @ subject.vector),
            "likest instance": self._pool.likeness(concept, subject.vector),
            "information content": float(classes.ontology.information_content[concept]),
            "links to it": math.log1p(self._pool.direct[concept]),
            "links below it": math.log1p(self._pool.below[concept]),
        }


def _evidence(group: Sequence[Aligned], subject: Subject) -> dict[str, float]:
    """By source. A source that repeats itself counts for at most twice its word."""
    sums: dict[str, float] = {}
    for each in group:
        sums[each.clue.source] = min(2.0, sums.get(each.clue.source, 0) + each.confidence)
    # The categories of a common noun are mostly its topics: a dog collar is filed under "Dogs".
    if not subject.named and set(sums) <= {CATEGORY, TITLE, LATER, QUALIFIER}:
        return dict.fromkeys(sums, 0.01)
    return {source: amount * _TRUST.get(source, _STATED_TRUST) for source, amount in sums.items()}
