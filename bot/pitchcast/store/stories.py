"""Reads what a round's or a week's story is told from. Only here are a report's Forecasts chosen."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta

from pitchcast.config.settings import Settings
from pitchcast.domain.forecast import Forecast
from pitchcast.domain.moment import Call, Moment
from pitchcast.domain.rounds import Round, Week, WeekPart
from pitchcast.report.facts.clubs import focus_club
from pitchcast.report.facts.lines import MatchLine, in_playing_order, in_their_ties
from pitchcast.report.facts.races import tells_clubs_apart, winner
from pitchcast.report.facts.reviews import Review
from pitchcast.report.facts.seasons import SeasonStory
from pitchcast.report.facts.stories import CompetitionWeek, RoundStory, WeekStory, round_story
from pitchcast.store import archive, forecasts
from pitchcast.store.calls import load_calls
from pitchcast.store.competition import StoredCompetition
from pitchcast.store.database import Database
from pitchcast.store.notes import notes_of


def load_review(db: Database, after: int, before: int | None, calls: Sequence[Call] = ()) -> Review:
    """Reads the Forecasts from after and before some results. The caller adds the results as `lines`."""
    forecast = forecasts.load_forecast(db, after)
    earlier = forecasts.load_forecast(db, before) if before else None
    # With no fixtures known, a season's first round was last forecast as part of the season before.
    earlier = earlier if earlier and earlier.season_name == forecast.season_name else None
    return Review(forecast, earlier, (), forecasts.load_inputs(db, after).season_matches, calls)


def load_round_story(db: Database, round_: Round, settings: Settings) -> RoundStory:
    entry, review = forecasts.find_entry(db, round_.preview_forecast), None
    if round_.review_forecast:
        calls = [
            call for call in load_calls(db, round_.competition, round_.season) if call.day <= round_.ended_on
        ]
        review = load_review(db, round_.review_forecast, _last_told(db, round_), calls)
    notes = {kind: notes_of(db, round_.post_key(kind)) for kind in ("review", "preview")}
    return replace(
        round_story(round_, forecasts.load_forecast(db, entry.id), entry, review, settings), notes=notes
    )


def load_latest_review(stored: StoredCompetition, settings: Settings) -> Review | None:
    """Reviews the latest round that has a result, as far as it has got, by the latest Forecast."""
    decided = {match.key: match for match in stored.matches if match.decided}
    for round_ in reversed(stored.rounds):
        played = (decided[match.key] for match in round_.matches if match.key in decided)
        if results := tuple(filter(round_.holds, played)):
            so_far = round_.model_copy(update={"matches": results, "review_forecast": stored.entry.id})
            return load_round_story(stored.db, so_far, settings).review
    return None


def load_week_story(db: Database, week: Week, settings: Settings) -> WeekStory:
    parts = tuple(_competition_week(db, part, week, settings) for part in week.parts)
    return WeekStory(week, parts, notes_of(db, week.post_key))


def load_history(db: Database, round_: Round) -> dict[int, Moment]:
    """Returns the chances before and after each round up to this one, oldest first, by Forecast."""
    rounds = [r for r in archive.load_rounds(db, round_.competition, round_.season) if r.id < round_.id]
    ids = (each for r in (*rounds, round_) for each in (r.preview_forecast, r.review_forecast) if each)
    entries = (forecasts.find_entry(db, each) for each in dict.fromkeys(ids))
    in_order = sorted((e for e in entries if e.season == round_.season), key=lambda entry: entry.made_at)
    return {entry.id: forecasts.load_moment(db, entry.id) for entry in in_order}


def load_season_story(db: Database, last: Round, forecast: Forecast) -> SeasonStory:
    """Reads the story of a season, given its last round and the Forecast of that round's review."""
    champion = winner(forecast)
    knowing = (
        forecasts.load_forecast(db, each)
        for each, moment in load_history(db, last).items()
        if each != last.review_forecast and (not champion or champion in moment.clubs)
    )
    first = next((each for each in knowing if tells_clubs_apart(each) and not winner(each)), None)
    return SeasonStory(forecast, first, load_calls(db, last.competition, last.season))


def _last_told(db: Database, round_: Round) -> int:
    """Returns the Forecast that a review counts its changes from, so that it repeats none of the last one's.

    That is the preview's, unless the round before ended only after that was made.
    """
    recent = archive.load_rounds(db, round_.competition, round_.season, round_.first_day - timedelta(weeks=1))
    reviews = [each.review_forecast for each in recent if each.review_forecast and each.id < round_.id]
    entries = [forecasts.find_entry(db, each) for each in (round_.preview_forecast, *reviews[-1:])]
    in_time = [entries[0], *(each for each in entries[1:] if each.made_at <= round_.starts)]
    return max(in_time, key=lambda entry: entry.made_at).id


def _competition_week(db: Database, part: WeekPart, week: Week, settings: Settings) -> CompetitionWeek:
    """Each result has the chances that its round's review gives it, or else those of the track record."""
    played, seasons = {match.key for match in part.results}, {match.season for match in part.results}
    calls = [
        call for season in seasons for call in load_calls(db, part.competition, season) if call.key in played
    ]
    review = load_review(db, part.forecast, part.forecast_before, calls)
    forecast, focus = review.forecast, focus_club(review.forecast, settings)
    rounds = archive.load_rounds(db, part.competition, since=week.monday - timedelta(weeks=3))
    rounds = [each for each in rounds if each.first_day < week.monday + timedelta(days=2)]
    stories = [load_round_story(db, each, settings) for each in rounds if any(map(each.lists, part.results))]
    chances = {call.key: call.chances for call in calls}
    told = {line.key: line for story in stories for line in story.lines if line.chances}
    results = (
        replace(told[m.key], match=m)
        if m.key in told
        else MatchLine(m, chances.get(m.key), focus=focus in m.pairing)
        for m in part.results
    )
    ahead = (
        MatchLine.of(each, focus) for each in forecast.listed_fixtures.values() if each.key in part.ahead
    )
    moments = (
        load_history(db, rounds[-1]).values() if rounds and rounds[-1].season == forecast.season_name else ()
    )
    return CompetitionWeek(
        *(forecast, review.earlier, in_playing_order(in_their_ties(results, forecast)), review.season, calls),
        ahead=in_their_ties(ahead, forecast),
        history=[*(each for each in moments if each.as_of < forecast.as_of), Moment.of(forecast)],
        reviewed=[news for story in stories if story.review for news in story.review.headlines],
        focus=focus,
    )
