"""Reads the examples that classifiers learn from, and the documents that they are asked about."""
