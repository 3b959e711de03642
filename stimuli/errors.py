"""The one error that people are meant to read."""


class YarbusError(ValueError):
    """Bad input or a missing device. The message names the cause and what to try."""
