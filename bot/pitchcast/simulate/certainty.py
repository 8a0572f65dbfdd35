"""Keeps the simulation from claiming too much: it may decline a season, and it never gives 0% or 100%."""

_NEVER_QUITE = 1e-9
MISFIT_ADVICE = (
    "Look for a club that is spelled in two ways and needs an alias, or for a result or a deduction that is "
    "missing. If the format itself has changed, declare it under `rules`."
)


def unproved(chance: float) -> float:
    """Keeps a simulated chance off 0 and 1, which are reserved for what has been proved."""
    return min(max(round(float(chance), 9), _NEVER_QUITE), 1 - _NEVER_QUITE)


class NoOutlook(Exception):
    """The competition cannot be simulated. The message is a sentence for readers."""


class Misfit(NoOutlook):
    """The matches contradict the declared format, which the operator should hear of."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"There is no season forecast, because the matches do not fit the format: {cause}.")
