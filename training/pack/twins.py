"""Joins the entries that are one thing: General Motors and General Motors Corporation."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ontology.layers.entry import Entry, Name, title_of
from ontology.text.tokens import fold
from ontology.unifier.clues.classes import Classes, Realm
from training.pack.bodies import AMERICAN

_FORMS = r"Corporation|Corp|Company|Co|Incorporated|Inc|Limited|Ltd|plc|PLC|LLC|AG|AB|GmbH|S\.A|N\.V"
_LEGAL_FORM = re.compile(rf"(?:,? (?:& |and )?(?:{_FORMS})\.?)+$")
_COUNTRY = re.compile(r"^(?:United States|U\.S\.|US) ")
_MINOR = ("mentions", "title", "dbpedia")
"""What gives a class to an entry that has no article."""


def with_twins_joined(pack: Sequence[Entry], classes: Classes) -> list[Entry]:
    entries = {entry.id: entry for entry in _with_states_for_colonies(pack, classes)}
    for lesser, greater in [*_companies(pack, classes), *_american_bodies(pack, classes)]:
        if lesser in entries and greater in entries:
            entries[greater] = _joined(entries[greater], entries.pop(lesser))
    return list(entries.values())


def _stem(name: str) -> str:
    return "".join(filter(str.isalnum, fold(_LEGAL_FORM.sub("", name).removeprefix("The ").replace("&", "and"))))


def _class_of(entry: Entry, classes: Classes) -> int | None:
    return classes.ontology.find(entry.parents[0].id) if entry.parents else None


def _companies(pack: Sequence[Entry], classes: Classes) -> Iterator[tuple[str, str]]:
    """An entry without an article joins the one other business of its name."""
    businesses, schools = classes.numbers("enterprise.2 institution.1 carrier.5"), classes.numbers("school.1")
    bearers: dict[str, list[Entry]] = defaultdict(list)
    for entry in pack:
        if not (entry.named and entry.label and entry.names and entry.names[0].text) or "_(" in entry.id:
            continue
        kind = _class_of(entry, classes)
        if kind is None or (classes.is_under(kind, businesses) and not classes.is_under(kind, schools)):
            for stem in {_stem(entry.label), *(_stem(each.text) for each in entry.names if " " in each.text)}:
                bearers[stem].append(entry)
    for stem, alike in bearers.items():
        minor = [each for each in alike if not each.parents or each.parents[0].source in _MINOR]
        major = [each for each in alike if each not in minor]
        if len(major) < 2 and any(_LEGAL_FORM.search(each.label) for each in alike):
            best = max(major or minor, key=lambda each: (bool(each.parents), each.id[:4] == "wiki", each.popularity))
            # An everyday word is the name of many.
            if not classes.is_ordinary(stem):
                yield from ((each.id, best.id) for each in minor if each is not best and _stem(each.label) == stem)


def _american_bodies(pack: Sequence[Entry], classes: Classes) -> Iterator[tuple[str, str]]:
    """WordNet leaves "United States" out of their names."""
    wordnet = classes.ontology
    named = {entry.id for entry in pack if entry.named and not entry.label}
    for entry in pack:
        kind, name = _class_of(entry, classes), _COUNTRY.sub("", entry.label)
        if entry.named and name != entry.label and (kind is None or classes.realm(kind) is Realm.GROUP):
            for concept in classes.concepts(name):
                is_body = wordnet.id(concept) in named and classes.realm(concept) is Realm.GROUP
                if is_body and AMERICAN.search(wordnet.gloss(concept)):
                    yield entry.id, wordnet.id(concept)


def _with_states_for_colonies(pack: Sequence[Entry], classes: Classes) -> list[Entry]:
    """The link pool gives the articles on some American states to the colonies that they were."""
    wordnet, entries, moved = classes.ontology, {entry.id: entry for entry in pack}, {}
    for colony in wordnet.children[classes.number("colony.3")].tolist():
        entry, label = entries.get(wordnet.id(colony)), wordnet.label(colony)
        states = [each for each in classes.concepts(label) if wordnet.is_a(each, classes.number("american_state.1"))]
        if entry and states and any(title_of(id) in (label, f"{label} (state)") for id in entry.aliases):
            moved[entry.id] = id = wordnet.id(states[0])
            state = _joined(entries.get(id, Entry(id, "")), entries.pop(entry.id))
            entries[id] = replace(state, aliases=tuple(each for each in state.aliases if each != entry.id))
    return [replace(each, related=tuple(moved.get(id, id) for id in each.related)) for each in entries.values()]


def _joined(entry: Entry, lesser: Entry) -> Entry:
    counts = {each.text: each.count for each in entry.names}
    counts |= {each.text: counts.get(each.text, 0) + each.count for each in lesser.names}
    return replace(
        entry,
        names=tuple(Name(*each) for each in counts.items()),
        popularity=max(entry.popularity, lesser.popularity),
        aliases=(*entry.aliases, lesser.id, *lesser.aliases),
        related=entry.related or lesser.related,
    )
