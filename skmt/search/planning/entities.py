"""Entities in queries: the directory of what a view shows, and the conditions that match one entity."""

from functools import partial

from msgspec import Struct

from skmt.catalog.entities.roster import is_key
from skmt.entities.directory import Directory, Identity
from skmt.entities.keys import ADDRESS, PERSON, block_of, key_of, parsed
from skmt.entities.terms import ASIDE
from skmt.search import conditions as c
from skmt.search.view import View


class WantedEntity(Struct, frozen=True):
    """To be marked wherever a document's roster has one of these keys or concepts."""

    referents: frozenset[str]
    label: str


def directory_of(view: View) -> Directory:
    index, decisions = view.index, view.catalog.entity_decisions()

    def opened() -> Directory:
        # An engine leaves out its deleted documents only if it is given some condition.
        within = c.EVERYTHING if index.has_exact_frequencies else c.Not(c.NOTHING)
        return Directory(partial(view.reader.vocabulary, c.NAMES, within=within), view.ontology, decisions)

    return index.remembered((Directory, view.ontology.version, decisions), opened)


def visible(view: View, entity: Identity | None) -> Identity | None:
    return None if entity is None or view.blocked.hides(entity.id) else entity


def called(view: View, name: str) -> list[Identity]:
    """All that may go by a name: by its key, by the user's renaming, or because documents write them so."""
    directory, wanted = directory_of(view), name.casefold()
    renamings = (each for each in view.catalog.entity_decisions() if each.action == "rename")
    ids = {each.subject for each in renamings if each.value.casefold() == wanted}
    # A document files Steve Kean under its Steven Kean, while the key of that spelling may be someone else's.
    if (person := key_of(PERSON, name)) and person.words[1:]:
        terms = (term.split("\t") for term, _ in view.reader.vocabulary(c.NAMES, f"{block_of(str(person))}\t"))
        ids |= {key for _, key, _, spelling in terms if spelling.casefold() == wanted}
    others = filter(None, map(directory.find, sorted(ids)))
    current = (each for each in others if wanted in map(str.casefold, (each.label, *each.spellings)))
    return list({each.id: each for each in [*directory.named(name), *current]}.values())


def own_entities(view: View, text: str) -> list[Identity]:
    """Those that a key or a name may mean, the commonest first."""
    text = text.strip()
    found = [directory_of(view).find(text)] if is_key(text) else called(view, text)
    shown = [each for each in found if each and visible(view, each)]
    return sorted(shown, key=lambda each: -view.reader.count(entity_condition(view, each))) if shown[1:] else shown


def field_of(key: str) -> str:
    return c.OTHER if (kind := parsed(key).kind) == ADDRESS else kind


def entity_terms(view: View, entity: Identity, *, aside: bool = True) -> list[c.Term]:
    """Without `aside`, it does not count where it is only quoted in a mail, or in a signature."""
    own = [*((field_of(key), key) for key in entity.keys), *entity.concepts]
    marks = ("", ASIDE) if aside and "email" in view.index.labels("type") else ("",)
    return [c.Term(field, mark + id) for field, id in own for mark in marks]


def entity_condition(view: View, entity: Identity, *, aside: bool = True) -> c.Condition:
    return c.any_of(*entity_terms(view, entity, aside=aside))


def marked_condition(mark: str, entity: Identity) -> c.Condition:
    """The documents in which it has a part, such as that of the sender."""
    return c.any_of(*(c.Term(c.NAMES, mark + id) for id in entity.referents))


def wanted_entity(entity: Identity) -> WantedEntity:
    return WantedEntity(frozenset(entity.referents), entity.label)
