"""Who is in the running for a zone or a cup, what has moved, and why."""

from collections.abc import Sequence
from typing import NamedTuple

from pitchcast.domain.forecast import Forecast, Team
from pitchcast.domain.outlook import CUP_WIN, QUALIFIES, Assumption, Movement
from pitchcast.domain.rules import Zone

_IN_THE_RUNNING = 0.005
_IN_BRIEF = 4  # clubs
_WORTH_TELLING = 0.02  # a change in a chance


class Contender(NamedTuple):
    team: str
    zone: Zone | None  # None for winning a cup
    chance: float
    before: float | None
    movement: Movement | None = None

    @property
    def change(self) -> float:
        return 0 if self.before is None else self.chance - self.before

    @property
    def is_better_off(self) -> bool:
        return (self.change > 0) != bool(self.zone and self.zone.bottom)

    @property
    def moved(self) -> bool:
        return abs(self.change) >= _WORTH_TELLING


class Race(NamedTuple):
    zone: Zone | None  # None for winning a cup
    contenders: tuple[Contender, ...]  # likeliest first, with those who have just dropped out
    for_the_trophy: bool = False
    headline: bool = True  # reviews follow it

    @property
    def leading(self) -> list[Contender]:
        """Returns enough of the likeliest to fill the places and three more, and whoever moved most."""
        shown = _places(self.zone) + 3
        return [club for rank, club in enumerate(self.contenders) if rank < shown or club == self.mover]

    @property
    def in_brief(self) -> list[Contender]:
        """Returns the likeliest of those whose fate is open, and whoever moved most."""
        few = [club for club in self.contenders if 0 < club.chance < 1][:_IN_BRIEF]
        return [club for club in self.contenders if club in few or club == self.mover]

    @property
    def settled(self) -> bool:
        return all(contender.chance in (0, 1) for contender in self.contenders)

    @property
    def mover(self) -> Contender | None:
        moved = (contender for contender in self.contenders if contender.moved)
        return max(moved, key=lambda contender: abs(contender.change), default=None)


def tells_clubs_apart(forecast: Forecast) -> bool:
    """With no match of theirs fitted, any difference between the clubs is a guess, or simulation noise."""
    return forecast.matches_fitted > 0 and any(team.known for team in forecast.teams)


def ranked_teams(forecast: Forecast) -> Sequence[Team]:
    """Returns the teams of which something is known, or all of them if nothing is."""
    return [team for team in forecast.teams if team.known] or forecast.teams


def races(forecast: Forecast, earlier: Forecast | None = None) -> tuple[Race, ...]:
    """Returns a race for a cup, and one for each zone of a single table, with the changes since `earlier`."""
    if not tells_clubs_apart(forecast):
        return ()
    every = [_race(forecast, forecast.zones_by_key.get(CUP_WIN), earlier, True)] if forecast.cup else []
    every += (
        _race(forecast, zone, earlier, (zone.last, zone.play_off) == (1, False) and not forecast.cup)
        for zone in (forecast.followed if is_one_table(forecast) else ())
        if zone.key not in (CUP_WIN, QUALIFIES)
    )
    # Once the title is settled, the next open race at the top takes its place.
    foremost = next((race for race in every if race.zone and not (race.zone.bottom or race.settled)), None)
    return tuple(race._replace(headline=race is foremost or _always_followed(race)) for race in every)


def winner(forecast: Forecast) -> str | None:
    """Returns the champion or the cup's winner, once that is certain."""
    firsts = [race for race in races(forecast) if race.for_the_trophy]
    return next((club.team for race in firsts for club in race.contenders if club.chance == 1), None)


def is_one_table(forecast: Forecast) -> bool:
    """Tells a single table from groups or conferences, which each count their places from 1."""
    return bool(forecast.season) and max(forecast.places.values()) == len(forecast.season)


def table_is_final(forecast: Forecast) -> bool:
    is_sure = (forecast.may_settle or bool(forecast.cup)) and Assumption.SPLIT not in forecast.assumptions
    return is_sure and {row.remaining_opponents for row in forecast.season} == {None}


def is_over(forecast: Forecast) -> bool:
    """Tells whether it is time to look back. A play-off that no feed lists does not hold that up."""
    if forecast.cup:
        return winner(forecast) is not None
    begun = any(
        each.rounds[0].ties and not any(tie.winner for tie in each.rounds[-1].ties)
        for each in forecast.play_offs
    )
    return table_is_final(forecast) and not (forecast.fixtures or begun)


def open_rounds(forecast: Forecast) -> list[str]:
    """Returns the cup rounds that some club may or may not reach."""
    left = [row for row in forecast.cup if not row.out]
    return [each.name for each in forecast.cup_rounds if any(row.reach[each.name] < 1 for row in left)]


def contenders(forecast: Forecast, zone: Zone | None, earlier: Forecast | None) -> list[Contender]:
    """Returns every club's chance of a zone or, with none, of the cup, in the table's order from that end.

    Changes are counted from `earlier`, or else from before the last round.
    """
    key = zone.key if zone else CUP_WIN
    movements = {row.team: moved for row in forecast.season if (moved := row.movements.get(key))}
    before = _chances(earlier, key) if earlier else {club: each.before for club, each in movements.items()}
    # The Forecast's account of a move explains only a change that starts where it does.
    explained = {
        club: each for club, each in movements.items() if abs(each.before - before.get(club, 2)) < 0.01
    }
    clubs = [
        Contender(club, zone, p, before.get(club), explained.get(club))
        for club, p in _chances(forecast, key).items()
    ]
    return clubs[::-1] if zone and zone.bottom else clubs


def _chances(forecast: Forecast, key: str) -> dict[str, float]:
    if key == CUP_WIN:
        return {row.team: row.win for row in forecast.cup}
    return {row.team: chances[key] for row in forecast.season if key in (chances := row.chances)}


def _always_followed(race: Race) -> bool:
    zone = race.zone
    return (
        race.for_the_trophy or not zone or zone.kind == "relegation" or zone.key in ("promotion", "promoted")
    )


def _places(zone: Zone | None) -> int:
    return zone.last - zone.first + 1 + (zone.play_off and zone.first > 0) if zone else 1


def _race(forecast: Forecast, zone: Zone | None, earlier: Forecast | None, for_the_trophy: bool) -> Race:
    """While it is open, a race shows at least one club more than it has places."""
    likeliest = sorted(contenders(forecast, zone, earlier), key=lambda club: -club.chance)
    first_few = [club for club in likeliest[: _places(zone) + 1] if club.chance]
    running = (
        club for club in likeliest if club.chance >= _IN_THE_RUNNING or club.moved or club in first_few
    )
    return Race(zone, tuple(running), for_the_trophy)
