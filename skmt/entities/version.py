"""The stamps by which documents are found stale when this package would read them otherwise."""

ROSTER_VERSION = 4
QUOTING_VERSION = 1
"""For what counts as quoted in a mail, which changes its tags too."""
