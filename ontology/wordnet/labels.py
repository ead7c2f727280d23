"""Chooses labels."""
