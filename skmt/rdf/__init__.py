"""A collection as linked data: the model, the export, the store and SPARQL."""
