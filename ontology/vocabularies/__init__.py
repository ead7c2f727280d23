"""Users' own vocabularies: SKOS, OWL, OBO and CSV files, read as layers."""
