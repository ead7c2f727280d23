"""The compiled, memory-mapped ontology."""
