"""A check of sense, as a Forecast and a pool's Ratings record it."""

from typing import Literal

from pitchcast.domain.frozen import Frozen

SenseName = Literal["price_errors", "prices_against_play", "scores_against_play", "errors", "jumps", "table"]
_FAULTS: dict[SenseName, str] = {
    "price_errors": "a round's prices are too far from what earlier matches suggest",
    "prices_against_play": "the prices favour the side that plays worse, as if home and away were swapped",
    "scores_against_play": "the scores do not fit the prices, the shots or earlier results, "
    "as if they stood in the wrong rows",
    "errors": "the scores are much further from the forecasts than they should be",
    "jumps": "one club's rating has leapt and another's has plunged, as if their names were exchanged",
    "table": "the ratings contradict the results",
}


class SenseCheck(Frozen):
    """A failed check of sense refuses the fit, unless it is of prices, which are then left out."""

    name: SenseName
    value: float
    limit: float  # the most that passes
    passed: bool
    where: str = ""  # the season, the day or the clubs that fared worst

    @property
    def refuses(self) -> bool:
        return not (self.passed or self.name.startswith("price"))

    @property
    def fault(self) -> str:
        """This tells the operator what failed."""
        where = f"{self.where}: " if self.where else ""
        return f"{_FAULTS[self.name]} ({where}{self.value:g}, where {self.limit:g} passes)"
