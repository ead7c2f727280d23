"""Layers: the sets of concepts that are stacked on WordNet."""
