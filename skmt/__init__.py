"""SKMT, a self-hosted semantic search engine."""

__version__ = "0.1.0"
