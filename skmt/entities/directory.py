"""The entities of some documents, worked out from their index terms and the user's decisions, a block at a time."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import cast

import numpy as np

from ontology.store.ontology import Ontology
from skmt.catalog.entities.decisions import Decision
from skmt.catalog.entities.roster import Roster, is_key
from skmt.entities.clustering import KeyCluster, KeyUse, NameBlock, core_of, dominant, fullness, stem_of
from skmt.entities.keys import ADDRESS, MARRIED, ORGANIZATION, PERSON, PLACE, as_label, block_of, key_of, parsed
from skmt.entities.kinds import kinds_of
from skmt.entities.terms import LINKED_FROM, name_terms
from skmt.entities.words import articles_with, is_ordinary
from skmt.tagger.annotation import NAME_KINDS, NameKind

Vocabulary = Callable[[str], Iterable[tuple[str, int]]]
"""Gives the name terms that start so, each with the number of its documents."""

_REMEMBERED = 1 << 15
_RARE, _SHORT_ACRONYM, _WELL_KNOWN = 0.2, 3, 40
_LEAST_DEFINITIONS = 3
_LEAST_LINKED = (0.7, 0.1)
"""The share of its documents whose links speak for the others: of one word, and of a longer name or an acronym."""


@dataclass(frozen=True, slots=True, eq=False)
class Identity:
    id: str
    label: str
    parent: str | None
    kind: NameKind
    keys: tuple[str, ...]
    """Those that documents have without a link."""
    concepts: tuple[tuple[NameKind, str], ...]
    """Each with a kind under which the index may have it."""
    spellings: tuple[str, ...]
    """The commonest first."""

    @property
    def referents(self) -> tuple[str, ...]:
        return (*self.keys, *dict.fromkeys(id for _, id in self.concepts))


class _KeyFacts:
    """What the documents say of the keys of one block."""

    def __init__(self, terms: Iterable[tuple[str, int]], keeps_link: Callable[[str, str], bool]) -> None:
        self.spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self.links: dict[str, Counter[str]] = defaultdict(Counter)
        self.misread: dict[str, Counter[str]] = {}
        """For an acronym, the links that the rest of the collection speaks against."""
        for term, documents in terms:
            _, key, target, spelling = term.split("\t")
            if spelling:
                self.spellings[key][spelling] = documents
            elif keeps_link(key, target):
                self.links[key][target] = documents

    def unlinked(self, key: str) -> int:
        return max(self.spellings[key].values()) if key in self.spellings else 0

    def set_aside_guesses(self, is_guess: Callable[[str, str], bool]) -> None:
        """Where documents spell out ISO as their own body, the others do not mean the famous one that none names."""
        for key, links in self.links.items():
            if len(links) > 1 and sum(links[each] for each in links if is_key(each)) >= _LEAST_DEFINITIONS:
                for concept in [each for each in links if not is_key(each) and is_guess(key, each)]:
                    self.misread.setdefault(key, Counter())[concept] = documents = links.pop(concept)
                    self.spellings[key][parsed(key).head.upper()] += documents

    def linked(self, key: str) -> int:
        """0 if so few of its documents link it that the others may well mean someone else."""
        linked = self.links[key].total() if key in self.links else 0
        name, is_alias = parsed(key), linked > 0 and all(map(is_key, self.links[key]))
        if name.kind == ADDRESS or (is_alias and len(name.head) > _SHORT_ACRONYM):
            return linked
        # Ira is not the IRA.
        if is_alias and not all(map(str.isupper, self.spellings.get(key, ()))):
            return 0
        return linked * (linked >= _LEAST_LINKED[is_alias or len(name.words) > 1] * (linked + self.unlinked(key)))


class Directory:
    """An entity is a set of nodes joined by links and decisions. A node is a concept, or a cluster's fullest key."""

    def __init__(self, vocabulary: Vocabulary, ontology: Ontology, decisions: Sequence[Decision]) -> None:
        self._vocabulary, self._ontology = vocabulary, ontology
        self._apart = {each.subject for each in decisions if each.action == "split"}
        self._decisions: dict[str, list[Decision]] = defaultdict(list)
        for each in decisions:
            for id in {each.subject, each.value} if each.action == "merge" else {each.subject}:
                self._decisions[block_of(id) if is_key(id) else self._current(id)].append(each)
        self._block = lru_cache(_REMEMBERED)(self._read_block)
        self._linked_from = lru_cache(_REMEMBERED)(self._read_links)
        self._identity = lru_cache(_REMEMBERED)(self._gather)
        self._kind = lru_cache(_REMEMBERED)(self._concept_kind)
        self._sole_acronym = lru_cache(_REMEMBERED)(self._find_sole_acronym)
        self._target = lru_cache(_REMEMBERED)(self._find_target)

    @classmethod
    def of(cls, rosters: Iterable[Roster], ontology: Ontology, decisions: Sequence[Decision]) -> "Directory":
        """Without an index."""
        counts = Counter(term for roster in rosters for term in set(name_terms(roster)))
        terms = sorted(counts)

        def starting(prefix: str) -> list[tuple[str, int]]:
            found = terms[bisect_left(terms, prefix) : bisect_left(terms, prefix + "\U0010ffff")]
            return [(term, counts[term]) for term in found]

        return cls(starting, ontology, decisions)

    def find(self, id: str) -> Identity | None:
        """By a concept's id or by any of its keys, even one that no document has any more."""
        return next(filter(None, map(self._identity, self._nodes(id))), None)

    def named(self, name: str) -> list[Identity]:
        """All that may go by a name or a mail address."""
        keys = [key for kind in (PERSON, ORGANIZATION, PLACE) if (key := key_of(kind, name))]
        ids = [f"{ADDRESS}:{name.lower()}"] if "@" in name else map(str, keys)
        found = filter(None, (self._identity(node) for id in ids for node in self._nodes(id)))
        return list({each.id: each for each in found}.values())

    def is_variant(self, key: str, other: str) -> bool:
        """By its spelling, and not by a link or a decision."""
        return self._node(key) == self._node(other)

    def _nodes(self, id: str) -> list[str]:
        if not is_key(id):
            key = self._sole_acronym(id := self._current(id))
            is_misread = key and id in self._block(block_of(key))[0].misread.get(key, ())
            return self._nodes(key) if is_misread else [id]
        block = self._block(block_of(id))[1]
        if id in block.clusters:
            return [str(block.clusters[id].members[0])]
        name = parsed(id)
        alike = [] if name.kind == ADDRESS or name.namesake else block.like(name)
        # Whoever asks for BT Group wants the documents that say BT.
        if (
            not alike
            and not name.namesake
            and (stem := stem_of(name)) != core_of(name)
            and not all(map(is_ordinary, stem))
        ):
            alike = block.like(name._replace(words=stem))
        # A document that says only Smith is not about any Smith that one may ask for.
        alike = [each for each in alike if name.kind != PERSON or each.members[0].words[1:]]
        return [str(each.members[0]) for each in sorted(alike, key=lambda each: -each.documents)]

    def _node(self, id: str) -> str:
        nodes = self._nodes(id)
        return nodes[0] if len(nodes) == 1 else id

    def _current(self, concept: str) -> str:
        number = self._ontology.find(concept)
        return concept if number is None else self._ontology.id(number)

    def _concept_kind(self, concept: str) -> NameKind | None:
        number = self._ontology.find(concept)
        return None if number is None else NAME_KINDS[kinds_of(self._ontology, np.array([number]))[0]]

    def _read_block(self, name: str) -> tuple[_KeyFacts, NameBlock]:
        def keeps_link(key: str, target: str) -> bool:
            if is_key(target) or self._kind(target) == parsed(key).kind:
                return True
            # One text's "RTO" may be a kind of operating system, which says nothing of another's.
            return self._kind(target) == "other" and bool(self._ontology.named[self._ontology.find(target)])

        facts = _KeyFacts(self._vocabulary(f"{name}\t"), keeps_link)
        facts.set_aside_guesses(lambda key, concept: self._sole_acronym(concept) == key)
        uses = {
            key: KeyUse(
                facts.unlinked(key) + linked, tuple(facts.spellings.get(key, ())), linked > 0, key in self._apart
            )
            for key in {*facts.spellings, *facts.links}
            for linked in [facts.linked(key)]
        }
        return facts, NameBlock(uses, self._is_word)

    def _find_sole_acronym(self, concept: str) -> str:
        """The key of the acronym by which alone the documents name it, unless that is its name or the user chose it."""
        keys, number = set(), self._ontology.find(concept)
        for key, spelling, _ in self._linked_from(concept):
            if not (spelling.isupper() and spelling.isalpha()):
                return ""
            keys.add(key)
        if number is None or len(keys) != 1 or concept in self._decisions:
            return ""
        return "" if parsed(key := keys.pop()).head == self._ontology.label(number).lower() else key

    def _is_word(self, word: str) -> bool:
        return self._ontology.lexicon.phrase(word) is not None or articles_with(word) >= _WELL_KNOWN

    def _cluster(self, node: str) -> tuple[_KeyFacts, KeyCluster]:
        facts, block = self._block(block_of(node))
        return facts, block.clusters.get(node) or KeyCluster()

    def _find_target(self, node: str) -> str | None:
        """The node that nearly all of a cluster's links lead to."""
        facts, cluster = self._cluster(node)
        targets: Counter[str] = Counter()
        for key in map(str, cluster.members):
            for target, documents in facts.links[key].items() if facts.linked(key) and key not in self._apart else ():
                targets[self._node(target)] += documents
        return dominant(targets) if targets else self._group_called(node, cluster)

    def _group_called(self, node: str, cluster: KeyCluster) -> str | None:
        """A bare BT is the ontology's BT Group, if some document names that."""
        name = parsed(node)
        if name.kind != ORGANIZATION or name.words[1:] or name.suffix or name.namesake or node in self._apart:
            return None
        if cluster.members[:1] != [name]:
            return None
        groups = self._ontology.ids(self._ontology.lexicon.senses_of(f"{name.head} group"))
        named = [id for id in groups if self._bare_key(id) == node and any(self._linked_from(id))]
        return named[0] if len(named) == 1 and not is_ordinary(name.head) else None

    def _bare_key(self, concept: str) -> str:
        """Its label's key without Group, or empty."""
        number = self._ontology.find(concept) if self._kind(concept) == ORGANIZATION else None
        name = None if number is None else key_of(ORGANIZATION, self._ontology.label(number))
        return f"{ORGANIZATION}:{name.head}" if name and name.words[1:] == ("group",) else ""

    def _read_links(self, id: str) -> list[tuple[str, str, int]]:
        found = ((term.split("\t"), documents) for term, documents in self._vocabulary(f"{LINKED_FROM}{id}\t"))
        return [(key, spelling, documents) for (_, key, spelling), documents in found]

    def _decided(self, node: str) -> Iterator[Decision]:
        for each in self._decisions.get(block_of(node) if is_key(node) else node, ()):
            if node == self._node(each.subject) or (each.action == "merge" and node == self._node(each.value)):
                yield each

    def _gather(self, start: str) -> Identity | None:
        nodes, waiting = {start}, [start]
        keys: dict[str, int] = {}
        spellings: Counter[str] = Counter()
        decisions: set[Decision] = set()
        named_as: Counter[str] = Counter()
        misread: set[str] = set()
        while waiting:
            node = waiting.pop()
            members, neighbours = [node], []
            if is_key(node):
                facts, cluster = self._cluster(node)
                members, neighbours = list(map(str, cluster.members)), [self._target(node)]
                for key in filter(facts.unlinked, members):
                    keys[key] = facts.unlinked(key)
                    spellings.update(facts.spellings[key])
                    misread.update(facts.misread.get(key, ()))
            elif (bare := self._bare_key(node)) and self._target(bare) == node:
                neighbours = [bare]
            for key, spelling, documents in (row for member in members for row in self._linked_from(member)):
                spellings[spelling] += documents
                named_as[parsed(key).kind] += documents
                neighbours += [source for source in [self._node(key)] if self._target(source) == node]
            for each in self._decided(node):
                decisions.add(each)
                neighbours += [self._node(each.subject), self._node(each.value)] * (each.action == "merge")
            for other in filter(None, neighbours):
                waiting += [other] * (other not in nodes)
                nodes.add(other)
        del spellings[""]
        ordered = tuple(sorted(spellings, key=lambda each: (-spellings[each], each)))
        found = self._described(nodes, keys, ordered, named_as, sorted(decisions, key=lambda each: -each.id))
        filed = tuple(
            (kind, id) for id in sorted(misread) for kind in dict.fromkeys([self._kind(id) or "other", "organization"])
        )
        return replace(found, concepts=found.concepts + filed) if found and filed else found

    def _described(
        self,
        nodes: set[str],
        keys: dict[str, int],
        spellings: tuple[str, ...],
        named_as: Counter[str],
        latest: list[Decision],
    ) -> Identity | None:
        concepts = tuple((kind, id) for id in sorted(nodes) if not is_key(id) and (kind := self._kind(id)))
        chosen = [self._node(each.value) for each in latest if each.action == "merge"]
        label = next((each.value for each in latest if each.action == "rename"), "")
        if concepts:
            kind, id = next((each for node in chosen for each in concepts if each[1] == node), concepts[0])
            shown = self._ontology.concept(cast(int, self._ontology.find(id)))
            # A concept without a class is of the kind that its name is, which may differ from document to document.
            guessed = sorted((each for each in NAME_KINDS if each in named_as), key=lambda each: -named_as[each])
            filed = tuple((each, id) for own, id in concepts for each in [own, *guessed * (own == "other")])
            kind = guessed[0] if kind == "other" and guessed else kind
            return Identity(id, label or shown.label, shown.parent, kind, tuple(sorted(keys)), filed, spellings)
        if not keys:
            return None
        # The entity that the user merged into keeps its name.
        leading = [
            key for node in chosen[:1] for key in keys if self._node(key) == node and parsed(key).kind != ADDRESS
        ]
        common = [key for key in leading or keys if keys[key] >= _RARE * max(map(keys.__getitem__, leading or keys))]
        # A slip of the pen is rare, and a bare surname or address may be far commoner than the full name.
        best = max(leading or keys, key=lambda key: (_rank(key), key in common, _formality(key), keys[key], key))
        kind = cast(NameKind, "other" if parsed(best).kind == ADDRESS else parsed(best).kind)
        label = label or _label(best, spellings)
        return Identity(self._simplest(best), label, parsed(best).kind, kind, tuple(sorted(keys)), (), spellings)

    def _simplest(self, key: str) -> str:
        """Without middle names and legal forms, if that is no less clear. So new variants seldom change an id."""
        name = parsed(key)
        if name.kind == ADDRESS or name.namesake or name.suffix == MARRIED:
            return key
        words = name.words[:1] + name.words[1:][-1:] if name.kind == PERSON else name.words
        simple = str(name._replace(words=words, suffix=""))
        return simple if self._nodes(simple) == self._nodes(key) else key


def _rank(key: str) -> int:
    name = parsed(key)
    if name.kind == PERSON and name.words[1:]:
        return 2 + fullness(name)[0]
    return {ADDRESS: -1, ORGANIZATION: 1}.get(name.kind, 0)


def _formality(key: str) -> int:
    """Bernard before Bernie, and a company's name before its acronym."""
    name = parsed(key)
    return len(name.words[0]) if name.kind == PERSON else 2 * bool(name.words[1:]) + bool(name.suffix)


def _label(key: str, spellings: tuple[str, ...]) -> str:
    name = parsed(key)._replace(namesake="")
    if name.kind == ADDRESS:
        return name.words[0]
    fitting = [each for each in spellings if "@" not in each and key_of(name.kind, each) == name]
    return as_label(name, min(fitting, key=str.isupper, default=" ".join(name.words)))
