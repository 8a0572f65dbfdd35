"""What the head-to-head says of two clubs that have a fixture, whose own chances may differ from it."""

from typing import NamedTuple

from pitchcast.domain.forecast import Forecast
from pitchcast.report import addresses
from pitchcast.report.facts.lines import MatchLine
from pitchcast.site.view import CompetitionView

_MARKED_DOWN = -0.1  # in strength
_VISIBLE_DIFFERENCE = 0.015


class FixtureNote(NamedTuple):
    address: str  # relative to the page of ratings
    chances: str  # the day and the three chances, in words
    reason: str  # why they differ from the head-to-head; empty if they do not


def idle_clubs(forecast: Forecast) -> list[str]:
    """Lists the clubs that the model marks down in their next match, and whose every race is settled."""
    idle = {row.team for row in forecast.season if set(row.chances.values()) <= {0, 1}}
    return [team.name for team in forecast.teams if team.name in idle and team.easing < _MARKED_DOWN]


def fixture_notes(view: CompetitionView) -> dict[str, FixtureNote]:
    """Describes each pairing's next fixture, by the clubs' numbers in the head-to-head, such as "3 12"."""
    numbers = {club: number for number, club in enumerate(view.forecast.head_to_head.clubs)}
    idle, page = idle_clubs(view.forecast), addresses.ratings_page(view.key)
    return {
        f"{numbers[line.home]} {numbers[line.away]}": FixtureNote(
            addresses.relative(line.address or addresses.matches_page(view.key), page),
            _chances(line, view),
            _reason(line, view, idle),
        )
        for line in reversed(view.matches.ahead)
        if line.when and line.home in numbers and line.away in numbers
    }


def _chances(line: MatchLine, view: CompetitionView) -> str:
    assert line.fixture and line.when
    words = view.words
    home, draw, away = words.percents(line.fixture.chances)
    sentence = words.gettext("Their match on %(day)s: %(host)s %(home)s, draw %(draw)s, %(visitor)s %(away)s")
    sides = {"host": line.home, "visitor": line.away, "home": home, "draw": draw, "away": away}
    return sentence % (sides | {"day": words.short_date(line.when)})


def _reason(line: MatchLine, view: CompetitionView, idle: list[str]) -> str:
    assert line.fixture
    _, today = view.words.gettext, view.forecast.head_to_head.between(line.home, line.away)
    differences = (abs(one - other) for one, other in zip(today.chances, line.fixture.chances, strict=True))
    if max(differences) < _VISIBLE_DIFFERENCE:
        return ""
    if line.match.neutral:
        return _("It differs because it is on neutral ground.")
    if resting := [club for club in line.match.pairing if club in idle]:
        sentence = _("It differs because %(clubs)s have little left to play for.")
        return sentence % {"clubs": view.words.listing(resting)}
    return _("It differs because it allows for what is at stake, and for form on the day.")
