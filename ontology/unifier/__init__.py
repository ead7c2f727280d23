"""The unifier: places the articles of a knowledge base under WordNet's classes (Kalender 2010, 3.1.2)."""
