"""The collection as linked data."""
