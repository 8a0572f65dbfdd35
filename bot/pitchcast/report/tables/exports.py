"""Every number of a forecast as flat rows, and CSV in which a spreadsheet finds text where there was text."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import Any

from pitchcast.domain.forecast import Effect, Fixture, Forecast
from pitchcast.domain.moment import Call, Moment
from pitchcast.report.documents.sentences import lacks_sentence
from pitchcast.report.text.language import N_
from pitchcast.report.text.wording import wording_in

Rows = Iterator[dict[str, Any]]

FIXTURE_COLUMNS = (
    *("kickoff", "round", "home", "away", "neutral", "p_home", "p_draw", "p_away"),
    *("expected_home_goals", "expected_away_goals", "p_over_2_5", "p_both_score", "p_home_advances"),
)
_FORMULA_STARTS = ("=", "+", "-", "@")


def downloads(
    forecast: Forecast, history: Iterable[Moment], calls: Iterable[Call]
) -> dict[str, tuple[str, Rows]]:
    """Returns each file's title and rows by its name. Rows are not worked out until they are read."""
    lacks = lacks_sentence(forecast, wording_in("en", "UTC"))

    def marked(rows: Iterable[dict[str, Any]]) -> Rows:
        return (row | {"lacks": lacks} if lacks else row for row in rows)

    return {
        "fixtures": (N_("Coming matches"), fixtures(forecast)),
        "scores": (N_("Chance of each score"), scores(forecast)),
        "stakes": (N_("What is at stake"), marked(stakes(forecast))),
        "head-to-head": (N_("Every pairing"), head_to_head(forecast)),
        "table": (N_("Table and zone chances"), marked(table(forecast))),
        "places": (N_("Finishing places"), marked(places(forecast))),
        "movement": (N_("What moved and why"), marked(movement(forecast))),
        "points-needed": (N_("Points needed"), marked(map(dict, forecast.points_needed))),
        "cup": (N_("Chance of each round"), marked(cup(forecast))),
        "strengths": (N_("Strengths"), strengths(forecast)),
        "strength-history": (N_("Strength over time"), strength_history(forecast)),
        "parameters": (N_("Model parameters"), parameters(forecast)),
        "chances-over-time": (N_("Chances over the season"), marked(chances_over_time(history))),
        "track-record": (N_("Track record"), track_record(calls)),
    }


def fixtures(forecast: Forecast) -> Rows:
    for fixture in forecast.fixtures:
        row = {column: getattr(fixture, column) for column in FIXTURE_COLUMNS}
        yield row | {"importance": fixture.stakes and fixture.stakes.importance}


def scores(forecast: Forecast) -> Rows:
    for fixture in forecast.fixtures:
        grid = enumerate(fixture.scores)
        yield _match(fixture) | {f"p_{home}_{away}": p for home, row in grid for away, p in enumerate(row)}


def stakes(forecast: Forecast) -> Rows:
    for fixture in forecast.fixtures:
        for swing in fixture.stakes.swings + fixture.stakes.outcome_swings if fixture.stakes else ():
            yield _match(fixture) | dict(swing)


def head_to_head(forecast: Forecast) -> Rows:
    pairings = forecast.head_to_head
    for home, wins, draws in zip(pairings.clubs, pairings.p_home, pairings.p_draw, strict=True):
        for away, win, draw in zip(pairings.clubs, wins, draws, strict=True):
            if home != away:
                loss = round(1 - win - draw, 12)
                yield {"home": home, "away": away, "p_home": win, "p_draw": draw, "p_away": loss}


def table(forecast: Forecast) -> Rows:
    """What only some formats have comes last, so that the other columns keep their places."""
    for row, place in zip(forecast.season, forecast.places.values(), strict=False):
        chances = {"rank_probabilities", "zones", "movement", "outcomes", "outcome_movement", "qualifies"}
        counts = row.model_dump(exclude={"group", "points_per_game", *chances})
        more = _prefixed("p", row.outcomes.items()) | {"p_qualifies": row.qualifies, "group": row.group}
        more["points_per_game"] = row.points_per_game
        yield {"place": place} | counts | _prefixed("p", row.zones.items()) | more


def places(forecast: Forecast) -> Rows:
    for row in forecast.season:
        yield {"team": row.team} | _prefixed("p", enumerate(row.rank_probabilities, 1))


def movement(forecast: Forecast) -> Rows:
    since = forecast.moved_since
    for row in forecast.season:
        for zone, causes in row.movements.items():
            yield {"team": row.team, "zone": zone, "since": since, **dict(causes), "now": row.chances[zone]}


def cup(forecast: Forecast) -> Rows:
    for row in forecast.cup:
        reach = _prefixed("p_reach", row.reach.items())
        yield {"team": row.team, "reached": row.reached, "out": row.out, **reach, "p_win": row.win}


def strengths(forecast: Forecast) -> Rows:
    for team in forecast.teams:
        effects = ((name, effect) for name, effect in team if isinstance(effect, Effect))
        typical = zip(("win", "draw", "loss"), team.against_typical.chances, strict=True)
        yield (
            {"team": team.name}
            | {f"{name}_{summary}": value for name, effect in effects for summary, value in effect}
            | _prefixed("correlation", team.correlations.items())
            | {f"p_{outcome}_against_typical": chance for outcome, chance in typical}
        )


def strength_history(forecast: Forecast) -> Rows:
    return ({"team": team.name} | dict(point) for team in forecast.teams for point in team.history)


def parameters(forecast: Forecast) -> Rows:
    return ({"parameter": name} | dict(effect) for name, effect in forecast.parameters.items())


def chances_over_time(history: Iterable[Moment]) -> Rows:
    for moment in history:
        when = {"as_of": moment.as_of, "last_result": moment.last_result}
        for team, club in moment.clubs.items():
            for zone, p in club.zones.items():
                yield {
                    **when,
                    "team": team,
                    "expected_points": club.expected_points,
                    "zone": zone,
                    "p": p,
                    "reconstructed": moment.reconstructed,
                }


def track_record(calls: Iterable[Call]) -> Rows:
    """Leaves the market's chances out, since prices could be worked back from them."""
    for call in calls:
        match = {"season": call.season, "date": call.day, "home": call.home, "away": call.away}
        score = {"home_goals": call.score.home, "away_goals": call.score.away}
        chances = _prefixed("p", zip(("home", "draw", "away"), call.chances, strict=True))
        yield {**match, **score, **chances, "made_at": call.made_at, "sealed": call.sealed}


def _match(fixture: Fixture) -> dict[str, Any]:
    return {"kickoff": fixture.kickoff, "home": fixture.home, "away": fixture.away}


def _prefixed(prefix: str, values: Iterable[tuple[object, float]]) -> dict[str, Any]:
    return {f"{prefix}_{name}": value for name, value in values}


def safe_csv(frame: Any) -> str:
    """Writes a DataFrame as `rows_as_csv` does rows. A missing value is an empty cell."""
    texts = frame.select_dtypes(exclude=["number", "bool", "datetime"]).map(_cell, na_action="ignore")
    safe = frame.assign(**{name: texts[name] for name in texts.columns}).rename(columns=_cell)
    return str(safe.to_csv(index=False, lineterminator="\n"))


def rows_as_csv(rows: Iterable[Mapping[str, Any]], columns: Sequence[str] = ()) -> str:
    """Returns the rows as CSV, with dates in ISO form and no cell that a spreadsheet takes for a formula."""
    listed, text = list(rows), io.StringIO()
    columns = columns or list({column: None for row in listed for column in row})
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, columns))
    writer.writerows(map(_cell, map(row.get, columns)) for row in listed)
    return text.getvalue()


def _cell(value: Any) -> Any:
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return f"'{value}"
    return value
