"""Errors that are the user's to fix."""


class RafError(Exception):
    """A problem with the input, the options or the store. The message is one line that says what to do."""
