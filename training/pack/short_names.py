"""Gives entries the other forms that news and letters have for them, where nothing else is called so."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ontology.arrays.hashing import phrase_hash
from ontology.layers.entry import Entry, Name
from ontology.text.tokens import name_words
from ontology.unifier.clues.classes import Classes, Realm

_OF_COMPANIES = """Company Corporation Corp Inc Limited Ltd plc Group Holdings International Industries Bank Airlines
    Insurance Motors Foods Systems Communications Entertainment"""
_OF_PLACES = "Island Islands Province Prefecture Governorate Oblast District Municipality Castle"
_ENDINGS = {
    realm: re.compile(rf",? (?:& |and )?(?:{'|'.join(words.split())})\.?$")
    for realm, words in {Realm.GROUP: _OF_COMPANIES, Realm.PLACE: _OF_PLACES, Realm.PERSON: "Jr Sr"}.items()
}
_COUNTRY = re.compile(r"^(?:United States|U\.S\.) (?=[A-Z]\w+ \w+ \w)")
_STATES = """Ariz. Arizona, Conn. Connecticut, Fla. Florida, Kan. Kansas, Kans. Kansas, Mich. Michigan,
    Minn. Minnesota, Mont. Montana, Neb. Nebraska, Nebr. Nebraska, Nev. Nevada, Okla. Oklahoma, Tenn. Tennessee,
    Tex. Texas, Wis. Wisconsin, Wisc. Wisconsin, Wyo. Wyoming, Ala. Alabama, Ark. Arkansas, Ind. Indiana,
    Ga. Georgia, Ky. Kentucky, Md. Maryland, Vt. Vermont"""
_FAR_AHEAD = 0.2
"""In popularity, of the next who would be called so."""


def with_short_names(pack: Sequence[Entry], classes: Classes) -> list[Entry]:
    entries = {entry.id: entry for entry in pack}
    taken = {_key(name.text) for entry in pack for name in entry.names}
    taken |= {_key(entry.label.rpartition(" ")[2]) for entry in pack if _realm(entry, classes) is Realm.PERSON}
    wanted: dict[str, list[Entry]] = defaultdict(list)
    for entry in pack:
        for form in dict.fromkeys(_forms(entry, classes)) if entry.named else ():
            if _key(form) not in taken and not classes.is_known(form):
                wanted[form].append(entry)
    for form, rivals in wanted.items():
        best, *rest = sorted(rivals, key=lambda each: -each.popularity)
        if not rest or best.popularity > rest[0].popularity + _FAR_AHEAD:
            entries[best.id] = _also_called(entries[best.id], form)
    wordnet, state = classes.ontology, classes.number("american_state.1")
    for form, name in map(str.split, _STATES.split(",")):
        id = next(wordnet.id(each) for each in classes.concepts(name) if wordnet.is_a(each, state))
        entries[id] = _also_called(entries.get(id, Entry(id, "")), form)
    return list(entries.values())


def _realm(entry: Entry, classes: Classes) -> Realm | None:
    kind = classes.ontology.find(entry.parents[0].id) if entry.parents else None
    return None if kind is None else classes.realm(kind)


def _key(name: str) -> int:
    return phrase_hash(name_words(name))


def _also_called(entry: Entry, form: str) -> Entry:
    return replace(entry, names=(*entry.names, Name(form))) if all(form != each.text for each in entry.names) else entry


def _forms(entry: Entry, classes: Classes) -> Iterator[str]:
    yield from (each.text.replace(" & ", " and ") for each in entry.names if " & " in each.text)
    realm, name = _realm(entry, classes), entry.label
    if not entry.names or not entry.names[0].text or (realm is Realm.PLACE and name.count(" ") > 1):
        return
    if realm is Realm.GROUP and _COUNTRY.match(name):
        yield _COUNTRY.sub("", name)
    while realm in _ENDINGS and (shorter := _ENDINGS[realm].sub("", name)) != name:
        words = (name := shorter).split()
        is_telling = not all(classes.is_ordinary(word) or classes.is_known(word) for word in words)
        # What one article mentions has no claim to a single word.
        if words[-1][0].isupper() and (is_telling or (len(words) > 1 and entry.popularity > _FAR_AHEAD)):
            yield from [name] * (len(words) > 1 or (len(name) > 4 and entry.popularity > 0))
