"""Chances as whole percentages. Only a chance of exactly 0 or 1, which is a proved one, reads 0% or 100%."""

import math
from collections.abc import Iterable


def whole_percentages(chances: Iterable[float]) -> list[int]:
    """Rounds chances so that they add up as before: those that lose most by rounding down go up."""
    exact = [100 * chance for chance in chances]
    whole = [math.floor(value) for value in exact]
    by_loss = sorted(range(len(exact)), key=lambda index: whole[index] - exact[index])
    for index in by_loss[: round(sum(exact)) - sum(whole)]:
        whole[index] += 1
    return whole


def percent_figures(chances: Iterable[float]) -> list[str]:
    """Returns percentages without their sign, such as `45`, `<1` and `>99`."""
    chances = list(chances)
    return [
        "<1" if whole <= 0 < chance else ">99" if whole >= 100 and chance < 1 else str(whole)
        for chance, whole in zip(chances, whole_percentages(chances), strict=True)
    ]


def percents(chances: Iterable[float]) -> list[str]:
    return [f"{figure}%" for figure in percent_figures(chances)]


def percent(chance: float) -> str:
    return percents([chance])[0]


def points_between(before: float, after: float) -> int:
    """Returns the change in percentage points between two chances as shown. Less than one is none."""
    return round(100 * after) - round(100 * before) if abs(after - before) >= 0.01 else 0


def arrow(points: int) -> str:
    """Returns a change as `▲12` or `▼3`, and nothing for no change."""
    return f"{'▲' if points > 0 else '▼'}{abs(points)}" if points else ""
