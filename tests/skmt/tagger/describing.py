"""Short ways to ask the tagger what a text is about."""

from functools import cache

from ontology.store.loading import open_ontology
from skmt.tagger.annotation import Text
from skmt.tagger.coinages import coined_label, is_coined
from skmt.tagger.options import Options
from skmt.tagger.tagger import Tagger


@cache
def tagger(**options):
    return Tagger(open_ontology(), Options(**options))


def annotated(text, title="", keywords=(), **options):
    return tagger(**options).annotate([Text(text, title, keywords)])[0]


def labels(ids):
    ontology = open_ontology()
    return [coined_label(id) if is_coined(id) else ontology.label(ontology.find(id)) for id in ids]


def tags(*text, **options):
    return labels(annotated(*text, **options).tags)


def terms(*text, **options):
    return list(annotated(*text, **options).terms)
