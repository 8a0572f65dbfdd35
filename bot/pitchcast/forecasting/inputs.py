"""Chooses what a forecast that is made at a given moment may see."""

from collections.abc import Sequence
from datetime import date, datetime

from pitchcast.domain.competition import Competition
from pitchcast.domain.errors import InputError
from pitchcast.domain.inputs import ALL_SIGNALS, Inputs, Signal
from pitchcast.domain.match import Match, Score, clubs_of
from pitchcast.domain.models import ModelChoice, StanFile, default_model, spec_of
from pitchcast.domain.ratings import Ratings
from pitchcast.domain.record import Record
from pitchcast.domain.rules import Rules
from pitchcast.domain.seasons import (
    SUMMER,
    calendar_season,
    crosses_new_year,
    current_season,
    editions_of,
    last_seasons,
    restart_day,
    without_pending_spans,
)
from pitchcast.domain.source import SEASONS_SEEN
from pitchcast.domain.text import look_up
from pitchcast.forecasting.pools import arrivals_at, bearing_on, matches_at, members_at
from pitchcast.record.wholeness import with_wholeness
from pitchcast.simulate.hindsight import as_known

# Odds soon say all that older seasons could. Without them, a club's standing takes years to learn.
_SEASONS_SEEN_WITHOUT_ODDS = 10


def inputs_at(
    results: Record,
    now: datetime,
    *,
    model: ModelChoice | None = None,
    season: str | None = None,
    leagues: Sequence[Record] = (),
    signals: tuple[Signal, ...] = ALL_SIGNALS,
    ratings: Ratings | None = None,
) -> Inputs:
    """Returns the inputs of a forecast made at `now`. Of the `leagues`, it reads those that bear on it.

    A cup that is given its pool's `ratings` reads none of their matches.
    """
    competition = results.competition
    matches = without_pending_spans(matches_at(results, now))
    if all(match.playoff for match in matches):
        raise InputError("there are no matches to forecast from.", competition.name)
    season = season or current_season(matches, now)
    matches = [match for match in matches if match.season == season or not match.playoff]
    matches, edition = _edition_at(competition, matches, season, now.date())
    matches, rules, forfeits = _under_rulings(
        results, matches, competition.rules.for_season(edition), season, now.date()
    )
    others = bearing_on(results, leagues)
    model = model or model_of(results, others, season)
    spec, file = spec_of(model), model if isinstance(model, StanFile) else None
    ratings = ratings.for_cup(competition.key) if ratings and spec.pooled else None
    seen = last_seasons(matches, season, max(SEASONS_SEEN, file.seasons if file else 0))
    if spec.follows_league and not ("odds" in signals and _mostly_priced(seen)):
        seen = last_seasons(matches, season, _SEASONS_SEEN_WITHOUT_ODDS)
    # The matches are already typed, and validating thousands of them again would be the slowest step.
    inputs = Inputs.model_construct(
        competition=competition.key,
        name=competition.name,
        kind=competition.kind,
        model=file.name if file else model,
        stan_file=file,
        today=now.date() if file else None,
        season=season,
        national=competition.national,
        # Only a user's model reads a file's other columns, so a change in them refits no other.
        matches=seen if file else tuple(m._replace(extra=()) if m.extra else m for m in seen),
        signals=signals,
        rules=rules,
        forfeits=forfeits,
        from_provider=bool(results.providers) and "own" not in results.providers,
        source_names=results.source_names,
        sampling=competition.sampling,
        arrivals=arrivals_at(results, seen, others, now, signals) if spec.follows_league else (),
        divisions=members_at([*others, results], now, signals, (competition.key, season))
        if spec.pooled and not ratings
        else (),
        ratings=ratings,
    )
    return with_wholeness(as_known(inputs), results, now)


def model_of(results: Record, others: Sequence[Record], season: str) -> ModelChoice:
    competition = results.competition
    pooled = bool(others) or competition.national or any(match.season < season for match in results.matches)
    dated = any(match.day for match in results.matches)
    return competition.model or default_model(competition.kind, dated=dated, pooled=pooled)


def _edition_at(
    competition: Competition, matches: list[Match], season: str, today: date
) -> tuple[list[Match], str]:
    """Returns the matches as the tournament that is under way sees them, and its name in the rules.

    To the second of two tournaments in a season, the first is a past season.
    """
    own = [match for match in matches if match.season == season]
    (name, _), *others = editions_of(competition, own) if own else [(season, own)]
    second = {match.key for _, later in others for match in later}
    if not second or today < (restart := restart_day(competition, season) or today):
        return [match for match in matches if match.key not in second], name
    past = season[:4] if crosses_new_year(season) else calendar_season(date(restart.year, 1, 1), SUMMER)
    return [
        match._replace(season=past) if match.season == season and match.key not in second else match
        for match in matches
        if match.key in second or not match.playoff
    ], season


def _mostly_priced(matches: Sequence[Match]) -> bool:
    priced = [match.odds is not None for match in matches if match.played]
    return 2 * sum(priced) > len(priced)


def _under_rulings(
    results: Record, matches: list[Match], rules: Rules, season: str, today: date
) -> tuple[list[Match], Rules, dict[str, Score]]:
    """Returns the matches, rules and forfeits after the deductions and withdrawals that are in force today.

    A club that is struck out counts as last, so the zones keep their places and the last place goes.
    """
    deductions = tuple(each for each in rules.deductions if each.date <= today)
    rules = rules.model_copy(update={"deductions": deductions}).under_names(results.spellings)
    league, forfeits = results.competition.kind == "league", {}
    for withdrawal in results.competition.withdrawn(season, today):
        club = look_up(withdrawal.club, results.spellings) or withdrawal.club
        clubs = clubs_of(match for match in matches if match.season == season and not match.playoff)
        if league and withdrawal.matches == "struck":
            matches = [match for match in matches if match.season != season or club not in match.pairing]
            if rules.clubs and (club in clubs or len(clubs) < rules.clubs):  # its rows may be deleted already
                rules = rules.model_copy(update={"clubs": rules.clubs - 1})
        elif club in clubs:
            forfeits[club] = Score(*sorted(withdrawal.score))

    def ruled(match: Match) -> Match:
        """Awards a withdrawn club's match. In a league it loses its date, since it belongs to no round."""
        awarded = match.season == season and match.forfeited(forfeits)
        return (awarded._replace(day=None, kickoff=None) if league else awarded) if awarded else match

    return list(map(ruled, matches)) if forfeits else matches, rules, forfeits
