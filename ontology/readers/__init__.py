"""Streaming readers of knowledge bases, which all yield the same record."""
