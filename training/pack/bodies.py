"""WordNet files NATO and the Bank of England as classes. The starter pack says that there is only one of each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ontology.layers.entry import Entry, Name
from ontology.unifier.clues.classes import Classes

AMERICAN = re.compile(r"United States|U\.S\.|\bfederal\b")
_SINGLE = """congress.1 department_of_state.1 foreign_office.1 continental_congress.1
    palestine_liberation_organization.1 sinn_fein.1 taliban.1
    society_of_jesus.1 weimar_republic.1 golden_horde.1 cultural_revolution.1 milky_way.1
    north_american_free_trade_agreement.1 jersey.2 guernsey.1 academy_award.1 nobel_prize.1 emmy.1 medal_of_honor.1
    davis_cup.1 tour_de_france.1 world_cup.1 olympic_games.1 winter_olympic_games.1 world_series.1 kentucky_derby.1
    world_wide_web.1 global_positioning_system.1 bible.1 new_testament.1 old_testament.1 anglican_church.1"""
"""These too, though WordNet files their parts below them, or outside organizations."""


def with_named_bodies(pack: Sequence[Entry], classes: Classes) -> list[Entry]:
    wordnet, entries = classes.ontology, {entry.id: entry for entry in pack}
    for concept in sorted({*_bodies(classes), *classes.numbers(_SINGLE)}):
        entry = entries.get(id := wordnet.id(concept), Entry(id, ""))
        is_american = AMERICAN.search(f"{wordnet.label(concept)} {wordnet.gloss(concept)}")
        names = _as_american(wordnet.synonyms(concept), classes) if is_american else []
        entries[id] = replace(entry, named=True, names=tuple(dict.fromkeys([*entry.names, *names])))
    return list(entries.values())


def _bodies(classes: Classes) -> Iterator[int]:
    wordnet = classes.ontology
    bodies, faiths = classes.numbers("organization.1 assembly.4"), classes.numbers("religion.2 sect.1")
    for concept in range(wordnet.wordnet_size):
        label = wordnet.label(concept)
        if wordnet.named[concept] or not _is_name(label, classes) or not classes.is_under(concept, bodies):
            continue
        is_kind = wordnet.gloss(concept).startswith(("any ", "an investment")) or len(wordnet.children[concept]) > 0
        if not is_kind and ("Church" in label or not classes.is_under(concept, faiths)):
            yield concept


def _is_name(label: str, classes: Classes) -> bool:
    if not label[0].isupper() or label.isupper():
        return label.isupper()
    if " " in label:
        return label.rpartition(" ")[2].istitle()
    return classes.is_proper(label) and not label.endswith("s")


def _as_american(names: Sequence[str], classes: Classes) -> list[Name]:
    """Many countries have a Treasury, and the news says whose is meant."""
    forms = (
        f"U.S. {name.removeprefix('United States ')}" for name in names if not name.isupper() and name[0].isupper()
    )
    return [Name(form) for form in dict.fromkeys(forms) if not classes.is_known(form) and "U.S. U" not in form]
