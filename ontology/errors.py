"""The base of every error that is meant for the user."""


class SkmtError(Exception):
    """A job could not be done. The message is one line, with the cause and the remedy, and prints as it is."""
