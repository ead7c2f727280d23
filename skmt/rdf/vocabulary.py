"""The namespaces of the model. `data/vocabulary.ttl` defines the terms that are SKMT's own."""

from pathlib import Path

OWN = "urn:skmt:"
DEFINITIONS = Path(__file__).with_name("data") / "vocabulary.ttl"

PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "dcterms": "http://purl.org/dc/terms/",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "nfo": "http://www.semanticdesktop.org/ontologies/2007/03/22/nfo#",
    "nie": "http://www.semanticdesktop.org/ontologies/2007/01/19/nie#",
    "nif": "http://persistence.uni-leipzig.org/nlp2rdf/ontologies/nif-core#",
    "itsrdf": "http://www.w3.org/2005/11/its/rdf#",
    "pwn30": "http://wordnet-rdf.princeton.edu/wn30/",
    "dbr": "http://dbpedia.org/resource/",
    "wd": "http://www.wikidata.org/entity/",
    "skmt": f"{OWN}terms:",
    "field": f"{OWN}field:",
    "tagging": f"{OWN}tagging:",
    "wn": f"{OWN}wn:",
    "wiki": f"{OWN}wiki:",
}
"""Declared at the top of each export, and known to each SPARQL query."""

DECLARATIONS = "".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items())
