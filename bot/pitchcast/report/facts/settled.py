"""What arithmetic has just settled, and what a round can settle."""

from collections.abc import Iterator, Sequence

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.moment import Moment
from pitchcast.domain.outlook import CUP_WIN, QUALIFIES, Decider, Fate, Need
from pitchcast.domain.rules import ZONE_OF, Zone
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.facts.news import News, ranked
from pitchcast.report.facts.races import winner

_LARGEST_FATES: tuple[Fate, ...] = ("champions", "promoted", "relegated")
_MOST_DECIDERS = 5
_MOST_NEEDS = 2  # results in one way to a lesser verdict
_MOST_POINTS = 9  # to need more is to need a run of wins, which would be told week after week
_IN_DOUBT = 0.01  # a lesser verdict is not worth telling if it is nearer than this to certain


def newly_settled(forecast: Forecast, earlier: Moment | None) -> list[News]:
    """Returns what has been settled since `earlier`. With nothing to compare, that is only who has won."""
    if not earlier:
        return [news for news in settled(forecast) if news.kind == "champions"]
    return settled(forecast, earlier)


def settled(forecast: Forecast, since: Moment | None = None) -> list[News]:
    """Returns the largest thing that is certain for each club, and was not yet so at the moment `since`."""
    now, champion = Moment.of(forecast).clubs, winner(forecast)
    clubs: dict[tuple[str, Zone | None], list[str]] = {}
    for club in dict.fromkeys([*(row.team for row in forecast.season), *now]):
        chances, then = now[club].zones, since and since.clubs.get(club)
        went_through_and_out = chances.get(QUALIFIES) == 1 and not chances[CUP_WIN]  # its tie is the news
        if (then or not since) and not went_through_and_out:
            old = set(_certainties(forecast, club, chances | then.zones, champion)) if then else set()
            new = [fact for fact in _certainties(forecast, club, chances, champion) if fact not in old]
            # To go through is not to win the group, so both are told.
            won = [fact for fact in new[1:] if new[0][0] == "through" and fact[1] and fact[1].last == 1]
            for fact in new[:1] + won:
                clubs.setdefault(fact, []).append(club)
    # Of two zones, the narrower is the larger news.
    return ranked(
        News(kind, (*names,), zone, size=-zone.last if zone else 0) for (kind, zone), names in clubs.items()
    )


def still_settled(told: Sequence[News], forecast: Forecast) -> list[News]:
    """Returns the news with only those of its clubs for which it is certain in this Forecast too."""
    chances, champion, kept = Moment.of(forecast).clubs, winner(forecast), []
    for news in told:
        clubs = tuple(
            club
            for club in news.clubs
            if club in chances
            and (news.kind, news.zone) in _certainties(forecast, club, chances[club].zones, champion)
        )
        kept += [news._replace(clubs=clubs)] if clubs else []
    return kept


def _certainties(
    forecast: Forecast, club: str, chances: dict[str, float], champion: str | None
) -> Iterator[tuple[str, Zone | None]]:
    """Yields each kind of news that is certain for the club, the largest first."""
    zones = [zone for zone in forecast.followed if zone.key in chances]
    sure = sorted((zone for zone in zones if chances[zone.key] == 1), key=lambda zone: zone.last)
    named = {ZONE_OF.get(zone.key, zone.key) for zone in sure}
    if club == champion and chances.get(CUP_WIN, any(zone.kind == "title" for zone in sure)) == 1:
        yield "champions", None
    if "promotion" in named:
        yield "promoted", None
    if "relegation" in named:
        yield "relegated", None
    if (qualifies := chances.get(QUALIFIES)) in (0, 1):
        yield "through" if qualifies else "out", None
    elif forecast.season and CUP_WIN in chances and not any(chances[z.key] for z in zones if not z.bottom):
        yield "out", None
    dangers = [
        chances[zone.key] for zone in zones if zone.key in ("relegated", "relegation", "relegation_playoff")
    ]
    if "relegated" in chances:  # which counts the play-off
        dangers = [chances["relegated"]]
    # That a club in the upper half will stay up is no news.
    if dangers and not any(dangers) and forecast.places[club] > len(forecast.season) / 2:
        yield "safe", None
    for zone in sure:
        if zone.key.endswith("_playoff"):
            if chances.get("relegated" if zone.bottom else "promoted") not in (0, 1):
                yield "play_off", zone
        elif not (zone.bottom or zone.play_off):
            yield "zone", zone


def round_deciders(forecast: Forecast, lines: Sequence[MatchLine], focus: str | None) -> list[Decider]:
    """Returns the deciders worth telling, with only the ways that this round's matches bring about."""
    on = [line for line in lines if not line.off]
    clubs = [club for line in on for club in line.match.pairing]
    # "If they win" would not say which match of a club that plays twice.
    plain = {line.key for line in on if clubs.count(line.home) == clubs.count(line.away) == 1}
    rows, worth = {row.team: row for row in forecast.season}, []
    for decider in forecast.deciders:
        verdict, club = decider.verdict, decider.team
        large = verdict.kind in _LARGEST_FATES
        told = (way for way in decider.ways if large or len(way) <= _MOST_NEEDS)
        ways = _without_overlap([way for way in told if all(need.match in plain for need in way)])
        left = sum(club in (fixture.home, fixture.away) for fixture in forecast.fixtures)
        enough = (
            decider.enough if left > 1 and club in clubs and (decider.enough or 0) <= _MOST_POINTS else None
        )
        above = sum(rows[club].rank_probabilities[: verdict.place])
        doubt = min(above, 1 - above)
        # Points alone are told of a club that is on course, and so is more likely than not to get there.
        if (ways and (large or doubt >= _IN_DOUBT)) or (enough and above > 0.5 and (large or club == focus)):
            rank = (club != focus, not large, verdict.kind != "safe", -doubt)
            margins = decider.margins if large and sum(map(len, decider.margins)) <= _MOST_NEEDS else ()
            worth.append(
                (rank, decider.model_copy(update={"ways": ways, "enough": enough, "margins": margins}))
            )
    one_each: dict[str, Decider] = {}
    for _, decider in sorted(worth, key=lambda each: each[0]):
        one_each.setdefault(decider.team, decider)
    chosen = list(one_each.values())[:_MOST_DECIDERS]
    return sorted(chosen, key=lambda decider: (decider.verdict.place, forecast.places[decider.team]))


def _without_overlap(ways: Sequence[tuple[Need, ...]]) -> tuple[tuple[Need, ...], ...]:
    """Where a win is enough by itself, the other ways speak of a draw and not of avoiding defeat."""
    alone = {(way[0].club, result) for way in ways if len(way) == 1 for result in way[0].results}

    def rest(need: Need) -> Need:
        results = "".join(result for result in need.results if (need.club, result) not in alone)
        return need.model_copy(update={"results": results or need.results})

    return tuple(way if len(way) == 1 else tuple(map(rest, way)) for way in ways)
