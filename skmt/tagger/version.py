"""The stamp on tagged documents. Raise it with any change of code or model that alters what the tagger finds."""

TAGGER_VERSION = "5"
