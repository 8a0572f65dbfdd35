"""Keeping the track record: each result beside the last forecast made before its match."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from pitchcast.domain.forecast import Chances, Fixture, Forecast
from pitchcast.domain.inputs import Inputs
from pitchcast.domain.match import Match, closing_chances
from pitchcast.domain.moment import Call, Entry
from pitchcast.domain.record import current_names
from pitchcast.store import calls, forecasts, results
from pitchcast.store.database import Database


def grade_calls(db: Database, inputs: Inputs) -> None:
    competition = inputs.competition
    load_forecast = cache(partial(forecasts.load_forecast, db))
    names = current_names(results.load_clubs(db, competition))
    for season in sorted({match.season for match in inputs.matches})[-2:]:
        stored = {call.key: call for call in calls.load_calls(db, competition, season)}
        entries = forecasts.season_entries(db, competition, season)
        for match in (match for match in inputs.matches if match.season == season):
            old, before = stored.get(match.key), _made_before(db, competition, match, entries)
            if not (before and match.score and match.day and match.when):
                if old:
                    calls.delete_call(db, competition, match.key)
                continue
            market = closing_chances(match.odds)
            if old and any(entry.id == old.forecast_id for entry in before):
                call = old._replace(day=match.day, score=match.score, market=market)
                if call != old:
                    fixture = calls.load_called_fixture(db, competition, match.key)
                    calls.save_call(db, competition, call, fixture)
                continue
            for entry in before:
                if said := _said(load_forecast(entry.id), match, names):
                    call = Call(
                        *(match.key, season, match.day, match.home, match.away, match.score),
                        *(said.chances, market, entry.id, entry.made_at, entry.sealed),
                    )
                    calls.save_call(db, competition, call, said if isinstance(said, Fixture) else None)
                    break


def _made_before(db: Database, competition: str, match: Match, entries: Sequence[Entry]) -> list[Entry]:
    """Finds the last live forecast before a played match, and then the last reconstructed one.

    After downtime the live one may be older than the draw, and so say nothing of the match.
    """
    if not (match.played and match.starts):
        return []
    past = [entry for entry in entries if entry.reconstructed and entry.made_at <= match.starts]
    last_past = max(past, key=lambda entry: (entry.made_at, entry.id), default=None)
    return list(filter(None, (forecasts.latest_entry(db, competition, before=match.starts), last_past)))


def _said(forecast: Forecast, match: Match, names: Mapping[str, str]) -> Chances | None:
    """Returns the chances that a Forecast gave a match. `names` maps clubs' former names to today's."""
    today = {team.name: names.get(team.name, team.name) for team in forecast.teams}
    if fixture := forecast.listed_fixtures.get(match.key):
        if today.get(fixture.home) == match.away or today.get(fixture.away) == match.home:  # the other ground
            return Chances(p_home=fixture.p_away, p_draw=fixture.p_draw, p_away=fixture.p_home)
        return fixture.model_copy(update={"home": match.home, "away": match.away})
    # No feed had announced the match, but the forecast did hold chances for every pairing.
    then = {today.get(name): name for name in forecast.head_to_head.clubs}
    if match.home in then and match.away in then and not match.neutral:
        return forecast.head_to_head.between(then[match.home], then[match.away])
    return None
