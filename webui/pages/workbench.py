"""The tagging workbench: a text, every parameter of the tagger, and the reasons for what it found."""

from dataclasses import dataclass, fields, replace
from typing import Any

import msgspec
from flask import render_template, request

from skmt.tagger.explanation import Candidate, Choice
from skmt.tagger.options import Options
from skmt.tagger.tagged import Tag
from skmt.validation import validated
from webui.context import current_access
from webui.drawing.tag_graph import tag_graph
from webui.operations import documents, tagging
from webui.operations.concepts import senses_by_id
from webui.pages.annotated import runs

_LONGEST_TEXT = 50_000
_MOST_CANDIDATES = 5
_TIE = 0.005
"""Likelihoods that are closer look the same in whole per cents."""
_EXAMPLE = {
    "text": "The orchard stands on the bank of the river Loire, two hours by train from Paris. Its apples and pears "
    "go to markets all over France, and the bees that pollinate the trees give honey as well.\n\n"
    "A late frost cost the farmer half of last year's harvest. To buy a cider press she needed capital, so she took "
    "a loan from the bank, at a high rate of interest.",
}


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    schema: dict[str, Any]
    """Its JSON Schema, with its title, its description and its limits."""
    value: str


def workbench() -> str:
    request.max_content_length = request.max_form_memory_size = 16 * tagging.LONGEST_TEXT
    given = request.values
    content = _content()
    whole = content.get("text", "").replace("\r\n", "\n")
    text, title, keywords = whole[:_LONGEST_TEXT], content.get("title", "")[:1000], content.get("keywords", "")[:1000]
    parameters = _parameters()
    ontology: tagging.OntologyName = "wordnet" if given.get("ontology") == "wordnet" else "unipedia"
    # An emptied field means "automatic" where the option can be None, and the default where it cannot.
    values = {each.name: each.value or None for each in parameters if each.value or "anyOf" in each.schema}
    options = validated(values, Options)
    phrases = tuple(filter(None, map(str.strip, keywords.replace(";", ",").split(","))))
    result = tagging.tag(current_access(), text, title, phrases, ontology, options, explain=True)
    stored = _stored(text, title) if options == Options() and ontology == "unipedia" and not phrases else None
    if stored:
        result = _as_stored(result, stored)
    choice = _asked_about(result, given.get("why", -1, int))
    candidates = choice.candidates[:_MOST_CANDIDATES] if choice else ()
    features = dict.fromkeys(name for each in candidates for name in each.features)
    return render_template(
        "workbench/page.html",
        stored=stored,
        title=title,
        text=text,
        cut=len(whole) > len(text),
        keywords=keywords,
        ontology=ontology,
        parameters=parameters,
        result=result,
        runs=runs(text, 0, [(each.start, each.end) for each in result.choices]),
        choice=choice,
        candidates=candidates,
        tied=[each for each in candidates[1:] if candidates[0].probability - each.probability < _TIE],
        evidence={name: [each.features.get(name, 0) for each in candidates] for name in features},
        solid=given.get("graph") == "3d",
    )


def _content() -> dict[str, str]:
    if "text" in request.values:
        return request.values.to_dict()
    id = request.args.get("document", 0, int)
    if not 0 < id <= 2**53:
        return _EXAMPLE
    return {
        "title": documents.known_document(current_access(), id).title,
        "text": documents.body_of(current_access(), id).text()[: 2 * _LONGEST_TEXT + 1],
    }


def _stored(text: str, title: str) -> int | None:
    """The document that was opened, for as long as the form still holds its text."""
    access, id = current_access(), request.values.get("document", 0, int)
    if not 0 < id <= 2**53 or documents.known_document(access, id).title[:1000] != title:
        return None
    return id if documents.body_of(access, id).text()[:_LONGEST_TEXT].strip() == text.strip() else None


def _as_stored(result: tagging.Tagging, id: int) -> tagging.Tagging:
    """With the tags and senses that searches go by, after corrections and blocks. The evidence stays the tagger's."""
    access = current_access()
    annotation, blocked = documents.body_of(access, id).stretch(0, _LONGEST_TEXT).annotation, access.blocked
    meant = {(start, end): annotation.concepts[concept] for start, end, concept, _ in annotation.mentions.tolist()}

    def as_stored(choice: Choice) -> Choice:
        id = meant.get((choice.start, choice.end))
        if id is None or not (concept := blocked.visible(id)):
            return replace(choice, kept=False)
        gloss = senses_by_id(access, [id])[id].gloss
        chosen = [each for each in choice.candidates if each.id == id] or [
            Candidate(id, concept.label, concept.parent, gloss, 0, {})
        ]
        return replace(choice, kept=True, candidates=(*chosen, *(each for each in choice.candidates if each.id != id)))

    shown = documents.document(access, id).tags
    tags = tuple(Tag(each.id, each.label, each.parent, each.weight) for each in shown)
    graph, choices = tag_graph(access.ontology, tags), tuple(map(as_stored, result.choices))
    return access.translated(replace(result, tags=tags, graph=graph, choices=choices))


def _parameters() -> list[Parameter]:
    """One for each of the tagger's options, so that the form cannot fall behind them."""
    parameters = []
    for field in fields(Options):
        schema = msgspec.json.schema(field.type)
        default = "" if field.default is None else str(field.default)
        value = request.values.get(field.name, default.lower() if isinstance(field.default, bool) else default)
        parameters.append(Parameter(field.name, schema | schema.get("anyOf", [{}])[0], value.strip()))
    return parameters


def _asked_about(result: tagging.Tagging, offset: int) -> Choice | None:
    """The phrase that was clicked; until then, the best tag that had rivals."""
    weights = {tag.id: tag.weight for tag in result.tags}
    return max(
        result.choices,
        key=lambda each: (
            each.start <= offset < each.end,
            each.kept,
            len(each.candidates) > 1,
            weights.get(each.candidates[0].id, 0),
        ),
        default=None,
    )
