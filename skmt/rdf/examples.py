"""SPARQL queries that work on any collection, each with a title."""

EXAMPLES = [
    (
        "The commonest tags",
        """SELECT ?concept ?label ?documents WHERE {
  { SELECT ?concept (COUNT(*) AS ?documents)
    WHERE { ?document dcterms:subject ?concept }
    GROUP BY ?concept ORDER BY DESC(?documents) LIMIT 20 }
  ?concept skos:prefLabel ?label .
}
ORDER BY DESC(?documents) ?label""",
    ),
    (
        "Documents about any kind of place",
        """SELECT DISTINCT ?title ?document WHERE {
  ?document dcterms:subject/skos:broader* wn:location.n.01 ;
    dcterms:title ?title .
}
LIMIT 50""",
    ),
    (
        "Tags with their weights, and who set them",
        """SELECT ?title ?label ?weight ?setter WHERE {
  { SELECT ?document WHERE { ?document a nfo:Document } LIMIT 5 }
  ?document dcterms:title ?title ; skmt:tagging ?tagging .
  ?tagging skmt:concept/skos:prefLabel ?label ;
    skmt:weight ?weight ; skmt:setBy ?setter .
}
ORDER BY ?title DESC(?weight)""",
    ),
    (
        "Tags that occur together",
        """SELECT ?first ?second ?documents WHERE {
  { SELECT ?a ?b (COUNT(*) AS ?documents) WHERE {
      { SELECT ?document WHERE { ?document a nfo:Document } LIMIT 2000 }
      ?document dcterms:subject ?a, ?b .
      FILTER (STR(?a) < STR(?b))
    } GROUP BY ?a ?b ORDER BY DESC(?documents) LIMIT 20 }
  ?a skos:prefLabel ?first .
  ?b skos:prefLabel ?second .
}
ORDER BY DESC(?documents)""",
    ),
    (
        "Links to WordNet, DBpedia and Wikidata",
        """SELECT ?label ?link WHERE {
  ?concept skos:prefLabel ?label ; skos:exactMatch ?link .
  FILTER EXISTS { ?document dcterms:subject ?concept }
}
LIMIT 50""",
    ),
    (
        "Documents by file type",
        """SELECT ?type (COUNT(*) AS ?documents) (SUM(?size) AS ?bytes) WHERE {
  ?document nie:mimeType ?type ; nfo:fileSize ?size .
}
GROUP BY ?type
ORDER BY DESC(?documents)""",
    ),
    (
        "All that is known about one document",
        """SELECT ?property ?value WHERE {
  { SELECT ?document WHERE { ?document a nfo:Document } LIMIT 1 }
  ?document ?property ?value .
}
ORDER BY ?property""",
    ),
]
