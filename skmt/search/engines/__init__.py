"""The search engines, behind one small interface."""
