"""A season as it was foreseen, and beside how it ended."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.moment import Call
from pitchcast.domain.outlook import SeasonRow
from pitchcast.report.facts.news import News
from pitchcast.report.facts.races import contenders, is_one_table, races, winner
from pitchcast.report.facts.reviews import Tallies, record_of
from pitchcast.report.facts.settled import settled

_A_MISS = 3  # places


class Finish(NamedTuple):
    team: str
    place: int
    predicted: int


def predicted_table(forecast: Forecast) -> list[SeasonRow]:
    """Orders the clubs by expected place, within each group unless the table is a single one."""
    groups = [row.group for row in forecast.season]
    as_one = is_one_table(forecast)
    return sorted(
        forecast.season, key=lambda row: (0 if as_one else groups.index(row.group), row.expected_place)
    )


def predicted_places(forecast: Forecast) -> dict[str, int]:
    return forecast.model_copy(update={"season": tuple(predicted_table(forecast))}).places


@dataclass(frozen=True)
class SeasonStory:
    forecast: Forecast  # the last
    first: Forecast | None  # the earliest that knew the clubs, and told them apart
    calls: Sequence[Call]

    @property
    def national(self) -> bool:
        return self.forecast.national

    @property
    def champion(self) -> str | None:
        return winner(self.forecast)

    @property
    def fates(self) -> list[News]:
        """Returns who won, went up or down, or has a play-off for that still to come."""
        kinds = ("champions", "promoted", "relegated", "play_off")
        return [news for news in settled(self.forecast) if news.kind in kinds]

    @cached_property
    def first_chances(self) -> dict[str, float]:
        """Returns each club's earliest chance of the trophy, the likeliest first."""
        first = self.first or self.forecast
        trophy = [race.zone for race in races(first) if race.for_the_trophy and self.first]
        clubs = contenders(first, trophy[0], None) if trophy else []
        return {club.team: club.chance for club in sorted(clubs, key=lambda club: -club.chance)}

    @cached_property
    def finishes(self) -> list[Finish]:
        """Returns each club's place beside the one predicted, if that was while matches were to come."""
        is_open = self.first and any(row.remaining_opponents is not None for row in self.first.season)
        predicted = predicted_places(self.first) if self.first and is_open else {}
        places = self.forecast.places.items()
        return [Finish(club, place, predicted[club]) for club, place in places if club in predicted]

    @property
    def misses(self) -> list[Finish]:
        """Returns the club that was most underrated, and the one that was most overrated."""
        by_error = sorted(self.finishes, key=lambda each: each.place - each.predicted)
        return [each for each in by_error[:1] + by_error[-1:] if abs(each.place - each.predicted) >= _A_MISS]

    @property
    def near(self) -> int:
        """Counts the clubs that ended within two places of the prediction."""
        return sum(abs(each.place - each.predicted) < _A_MISS for each in self.finishes)

    @property
    def record(self) -> Tallies:
        return record_of(self.calls)

    @property
    def least_likely(self) -> Call | None:
        """Returns the win to which we gave the smallest chance."""
        won = (call for call in self.calls if call.score.outcome != 1)
        return min(won, key=lambda call: call.chances[call.score.outcome], default=None)

    @property
    def in_one_table(self) -> bool:
        return is_one_table(self.forecast)
