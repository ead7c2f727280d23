"""Reads the OBO flat format, in which many biomedical OWL ontologies are published."""

import re

from ontology.layers.entry import Entry, Parent
from ontology.vocabularies.vocabulary import Vocabulary, names_of, tidy

OBO_START = re.compile(r"^\[Term\][ \t]*$", re.MULTILINE)

_STANZA = re.compile(r"^\[(\w+)\][ \t]*$", re.MULTILINE)
_QUOTED = re.compile(r'"((?:[^"\\]|\\.)*+)"\s*(\w*)')
_REMARK = re.compile(r"\s[!{].*")
_ESCAPE = re.compile(r"\\(.)")


def read_obo(text: str, layer: str) -> Vocabulary:
    _, *parts = _STANZA.split(text)
    stanzas = (_fields(body) for kind, body in zip(parts[::2], parts[1::2], strict=True) if kind == "Term")
    entries = [entry for fields in stanzas if (entry := _entry(fields, layer))]
    return Vocabulary("owl", sorted(entries, key=lambda entry: not entry.label))


def _fields(body: str) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = {}
    for tag, _, value in (line.partition(":") for line in body.split("\n")):
        if value.strip():
            fields.setdefault(tag.strip(), []).append(value.strip())
    return fields


def _entry(fields: dict[str, list[str]], layer: str) -> Entry | None:
    if "id" not in fields or "name" not in fields:
        return None
    key = _iri(fields["id"][0])
    if fields.get("is_obsolete", [""])[0].startswith("true"):
        return Entry(_iri(fields["replaced_by"][0]), "", aliases=(key,)) if "replaced_by" in fields else None
    label = _unescaped(_REMARK.sub("", fields["name"][0]))
    synonyms = [
        found[1] for each in fields.get("synonym", ()) if (found := _QUOTED.match(each)) and found[2] == "EXACT"
    ]
    definition = _QUOTED.match(fields.get("def", [""])[0])
    return Entry(
        key,
        label,
        names_of([label, *map(_unescaped, synonyms)]),
        tuple(Parent(_iri(parent), layer) for parent in fields.get("is_a", ())),
        gloss=_unescaped(definition[1]) if definition else "",
        aliases=tuple(map(_iri, fields.get("alt_id", ()))),
    )


def _iri(value: str) -> str:
    """The IRI that the ontology's OWL form gives the term."""
    key = value.split()[0]
    return key if "://" in key else "http://purl.obolibrary.org/obo/" + key.replace(":", "_", 1)


def _unescaped(text: str) -> str:
    return tidy(_ESCAPE.sub(lambda found: " " if found[1] in "ntW" else found[1], text))
