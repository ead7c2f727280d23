"""Semantic TagPrint: from text to mentions, weighted tags and significant terms."""
