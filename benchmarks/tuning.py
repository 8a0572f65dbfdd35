"""Least squares on the numbers in a model's settings."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from fnmatch import fnmatch
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from pitchcast.domain.frozen import Frozen
from pitchcast.models.posterior import Floats

Settings = TypeVar("Settings", bound=Frozen)
_NUDGE = 1e-4
_DAMPINGS = (3e-7, 3e-6, 3e-5)
_STEPS_ON_ONE_JACOBIAN = 3


def rps_terms(misses: Floats) -> Floats:
    """Two terms for each match, whose squares sum to the RPS of its three misses."""
    return (np.cumsum(misses, axis=1)[:, :2] / np.sqrt(2)).ravel()


def numbers(document: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, float]]:
    for name, value in document.items():
        if isinstance(value, dict):
            yield from numbers(value, f"{prefix}{name}.")
        elif isinstance(value, float) and np.isfinite(value):
            yield prefix + name, value


def changed(settings: Settings, values: Mapping[str, float]) -> Settings:
    document = settings.model_dump()
    for name, value in values.items():
        *path, last = name.split(".")
        part = document
        for key in path:
            part = part[key]
        part[last] = value
    return settings.model_validate(document)


def gauss_newton(
    misses_of: Callable[[Settings], Floats],
    start: Settings,
    free: Sequence[str],
    *,
    held: Sequence[str] = (),
    additive: Mapping[str, float],
    rounds: int,
    caution: float = 0.0,
) -> Settings:
    """`free`, `held` and `additive` are patterns of names, and a setting of zero stays so.

    A unit step moves an `additive` setting by so much, and any other by a factor of e. It costs `caution`.
    A Jacobian takes a replay for every setting, so Broyden's update makes it serve several steps.
    """
    moving = {
        name: (value, next((unit for pattern, unit in additive.items() if fnmatch(name, pattern)), 0))
        for name, value in numbers(start.model_dump())
        if value and any(fnmatch(name, each) for each in free) and not any(fnmatch(name, h) for h in held)
    }

    def at(point: Floats) -> Settings:
        moves = zip(moving.items(), point.tolist(), strict=True)
        return changed(
            start, {name: old + by * unit if unit else old * np.exp(by) for (name, (old, unit)), by in moves}
        )

    def misses_at(points: Floats) -> Floats:
        return np.array([np.append(misses_of(at(point)), np.sqrt(caution) * point) for point in points])

    point, unit = np.zeros(len(moving)), np.eye(len(moving))
    [misses] = misses_at(point[None])
    print(f"{len(moving)} settings; distance {misses @ misses:.6f}", flush=True)
    for _ in range(rounds):
        slopes = (misses_at(point + _NUDGE * unit) - misses) / _NUDGE
        for _ in range(_STEPS_ON_ONE_JACOBIAN):
            steps = np.clip(
                [np.linalg.solve(slopes @ slopes.T + d * unit, -slopes @ misses) for d in _DAMPINGS], -1, 1
            )
            step, tried = min(
                zip(steps, misses_at(point + steps), strict=True), key=lambda pair: pair[1] @ pair[1]
            )
            if tried @ tried >= misses @ misses:
                break
            slopes += np.outer(step / (step @ step), tried - misses - step @ slopes)
            point, misses = point + step, tried
        print(f"distance {misses @ misses:.6f}", flush=True)
    return at(point)


def save(settings: Frozen, path: Path) -> None:
    rounded = {name: float(f"{value:.3g}") for name, value in numbers(settings.model_dump())}
    document = changed(settings, rounded).model_dump(exclude_defaults=True)
    path.write_text(json.dumps(document, indent=2) + "\n", "utf-8")
    print(f"Wrote {path}")
