"""Arguments as people give them, checked once for Python and the command line."""

from collections.abc import Iterable, Sequence
from datetime import UTC, date, datetime
from numbers import Integral
from os import PathLike
from typing import TypeVar

from pitchcast.config.load import chosen_model
from pitchcast.domain.errors import InputError
from pitchcast.domain.inputs import ALL_SIGNALS, Signal
from pitchcast.domain.models import ModelChoice, StanFile

Name = TypeVar("Name", bound=str)
DateOrTime = str | date | datetime


def _parsed(given: DateOrTime, example: str = "2026-04-17T12:00Z") -> datetime:
    """Reads an ISO date or time. A time with no offset is taken as UTC."""
    try:
        parsed = datetime.fromisoformat(str(given).strip())
    except ValueError:
        raise InputError(f"{given!r} is not an ISO date or time, such as {example}.") from None
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)


def instant(given: DateOrTime) -> datetime:
    return _parsed(given).astimezone(UTC)


def day(given: DateOrTime) -> date:
    return _parsed(given, "2026-04-17").date()


def choice(given: object, known: Sequence[Name], what: str) -> Name:
    for name in known:
        if name == str(given).strip().lower():
            return name
    raise InputError(f"{given!r} is not a {what}. Choose from {','.join(known)}.")


def choices(given: str | Iterable[str], known: Sequence[Name], what: str) -> tuple[Name, ...]:
    """Checks several names, which are given as a list or with commas between them."""
    names = given.replace(",", " ").split() if isinstance(given, str) else list(given)
    return tuple(dict.fromkeys(choice(name, known, what) for name in names or [""]))


def signals_of(given: str | Iterable[str]) -> tuple[Signal, ...]:
    return tuple(sorted(choices(given, ALL_SIGNALS, "signal"), key=ALL_SIGNALS.index))


def models_of(given: Sequence[str | PathLike[str]], seasons: int | None) -> list[ModelChoice]:
    """Each is a model's name, or the path of a Stan file, which is given so many `seasons`."""
    seasons = None if seasons is None else whole(seasons, "seasons", 1)
    models = [chosen_model(name, seasons) for name in dict.fromkeys(map(str, given))]
    if seasons and not any(isinstance(model, StanFile) for model in models):
        raise InputError("--seasons is for a --model that is a Stan file.")
    return models


def whole(given: object, option: str, least: int, most: int | None = None) -> int:
    if not isinstance(given, Integral) or int(given) < least or (most and int(given) > most):
        limits = f"from {least} to {most}" if most else f"of {least} or more"
        raise InputError(f"--{option} must be a whole number {limits}, not {given!r}.")
    return int(given)
