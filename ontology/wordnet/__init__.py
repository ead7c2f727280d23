"""WordNet 3.0, the backbone of every ontology."""
