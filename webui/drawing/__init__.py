"""Geometry for the pictures that the templates draw as SVG."""
