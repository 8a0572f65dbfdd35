"""Defines the failures that a user can act on, which are shown with no traceback, and the wait after one."""

import logging
import sqlite3
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

_MOST_DOUBLINGS = 20  # far past any longest wait, and short of an overflow


class PitchcastError(Exception):
    exit_status = 1

    def __init__(self, message: str, subject: str = "") -> None:
        """`subject` is the name of the competition or the pool that the message is about."""
        super().__init__(message, subject)
        self.message, self.subject = message, subject

    def __str__(self) -> str:
        return f"{self.subject}: {self.message}" if self.subject else self.message

    def concerning(self, subject: str) -> "PitchcastError":
        """Returns this error with a subject, which is its own if it has one."""
        return self if self.subject else type(self)(self.message, subject)


class InputError(PitchcastError):
    """The usage, the configuration or the input is wrong."""

    exit_status = 2


class SourceUnavailable(PitchcastError):
    """A feed could not be reached, or refused the request."""


class ClubDoubt(InputError):
    """Two providers' names may or may not be one club. The message holds the alias line to add."""


class GateRefused(PitchcastError):
    """No fit passed the gate. The message says which checks failed and by how much."""

    exit_status = 3


class Trouble(NamedTuple):
    """A trouble is a fault that lasts. The operator hears when it starts and when it clears."""

    message: str
    outdates: bool = False  # it keeps the published forecast from being current
    warns: bool = False  # it is logged as a warning when it starts, since no error reports it


def explained(error: Exception) -> PitchcastError:
    """Turns any exception into an error that can be shown. A fault of ours also logs its traceback."""
    if isinstance(error, PitchcastError):
        return error
    if isinstance(error, OSError):
        return PitchcastError(f"{error.filename or 'The system'}: {error.strerror or error}.")
    if isinstance(error, sqlite3.OperationalError) or type(error) is sqlite3.DatabaseError:
        return PitchcastError(f"The store cannot be used: {error}.")
    logging.getLogger(__name__).error("This is a fault in pitchcast.", exc_info=error)
    return PitchcastError(f"Unexpected {type(error).__name__}: {error}")


def raise_together(errors: Sequence[PitchcastError]) -> None:
    """Raises every message at once, with the highest exit status among them."""
    if errors:
        gravest = max(errors, key=lambda error: error.exit_status)
        raise type(gravest)("\n".join(str(error) for error in errors))


def back_off(failures: int, first: timedelta, longest: timedelta) -> timedelta:
    """Returns `first` after one failure, and twice as long after each further one, up to `longest`."""
    return min(first * (1 << min(failures - 1, _MOST_DOUBLINGS)), longest)
