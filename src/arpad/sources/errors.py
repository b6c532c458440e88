"""The failures of a download that a caller may handle in their own ways."""

from arpad.model import InputError


class MissingError(InputError):
    """The site answers, but does not have what was asked for."""


class UnreachableError(InputError):
    """The site does not answer, or asks to be left alone. Other requests would fail too."""
