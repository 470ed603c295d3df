"""Errors meant for people: each message names the cause and the fix."""


class JadisError(Exception):
    """Something could not be done."""

    exit_code = 1


class UsageError(JadisError):
    """The call itself is wrong."""

    exit_code = 2


class NotFoundError(JadisError):
    """The note or session that was named is not in the memory."""


class NoVectorsError(JadisError):
    """Search by meaning is not ready."""
