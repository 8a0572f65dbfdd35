"""A Forecast as tables for a terminal."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pitchcast.domain.forecast import Fixture, Forecast
from pitchcast.report.documents.sentences import lacks_sentence, season_title
from pitchcast.report.tables.clubs import cup_table, league_table, ratings_table
from pitchcast.report.tables.table import Cell, Row, Table, aligned
from pitchcast.report.text.percentages import percent, percents
from pitchcast.report.text.wording import Wording, wording_in

_MOST_ROWS = 32
_CUP_ROUNDS_SHOWN = 3
_MARKET_LEGEND = """\
Market: home, draw and away by the odds in the files, which the forecast does not use.
For a match that has since been played, those are usually its closing odds."""

Market = Mapping[str, Sequence[float]]  # home, draw and away, by fixture key


def as_table(forecast: Forecast, timezone: str, market: Market) -> str:
    words = wording_in("en", timezone)
    reason = [forecast.no_outlook_reason] if forecast.no_outlook_reason else []
    if not forecast.table:  # a table has it among its notes
        reason += filter(None, [lacks_sentence(forecast, words)])
    parts: list[Iterable[str]] = [_heading(forecast, words), _matches(forecast, words, market), reason]
    if forecast.table:
        parts += [_league(forecast, words), _play_offs(forecast)]
    if forecast.cup or not forecast.table:
        parts.append(_cup(forecast, words) if forecast.cup else _strengths(forecast, words))
    return "\n\n".join(filter(None, map("\n".join, [*parts, _gate(forecast)])))


def _heading(forecast: Forecast, words: Wording) -> Iterator[str]:
    yield season_title(forecast)
    matches = "1 match" if forecast.matches_fitted == 1 else f"{forecast.matches_fitted:,} matches"
    until = f", up to {words.long_date(forecast.last_result)}" if forecast.last_result else ""
    if forecast.spec.pooled:  # its pool's matches may be much later than the cup's last result
        until = " of this competition and those that share its clubs"
    yield f"The {forecast.model} model, fitted to {matches}{until}."
    if not forecast.matches_fitted:
        yield "With no results to learn from, it takes all clubs to be equal."


def _matches(forecast: Forecast, words: Wording, market: Market) -> Iterator[str]:
    fixtures = [fixture for fixture in forecast.fixtures if not fixture.unlisted]
    if not fixtures:
        yield "These files list no match still to play. --match HOME AWAY forecasts any pairing."
        return
    shown = fixtures if len(fixtures) <= _MOST_ROWS else fixtures[: min(len(forecast.teams), _MOST_ROWS)]
    header = [f"Kick-off ({words.zone.key})", "Match", "Home", "Draw", "Away", "Exp. goals", "Likeliest"]
    if any(fixture.p_home_advances is not None for fixture in shown):
        header.append("Host goes on")
    rows = [header, *(_match_row(fixture, words)[: len(header)] for fixture in shown)]
    if priced := any(fixture.key in market for fixture in shown):
        quotes = (percents(market[fixture.key]) if fixture.key in market else () for fixture in shown)
        beside = ["Market", *(" ".join(f"{chance:>3}" for chance in three) for three in quotes)]
        rows = [[*row[:5], cell, *row[5:]] for row, cell in zip(rows, beside, strict=True)]
    dated = any(fixture.kickoff for fixture in shown)
    yield from aligned(rows, text_columns=2) if dated else aligned([row[1:] for row in rows], text_columns=1)
    yield from _rest(len(fixtures) - len(shown), "csv")
    if blind := sum(fixture.no_favourite for fixture in fixtures if forecast.matches_fitted):
        yield f"In {blind} of the matches nothing is known of either club, so the chances are a usual tie's."
    if priced:
        yield _MARKET_LEGEND


def _match_row(fixture: Fixture, words: Wording) -> list[str]:
    likeliest = fixture.likeliest_scores[0]
    return [
        words.kickoff(fixture.kickoff) if fixture.kickoff else "",
        f"{fixture.home} v {fixture.away}",
        *percents(fixture.chances),
        f"{fixture.expected_home_goals:.1f}-{fixture.expected_away_goals:.1f}",
        f"{likeliest.home}-{likeliest.away}",
        "" if fixture.p_home_advances is None else percent(fixture.p_home_advances),
    ]


def _league(forecast: Forecast, words: Wording) -> list[str]:
    table = league_table(forecast, words)
    counts = ("points", "expected") if forecast.season else ("goals", "points")
    return _plain(table.only("played", *counts, "strength", *table.chances))


def _play_offs(forecast: Forecast) -> Iterator[str]:
    for each in (each for play_off in forecast.play_offs for each in play_off.rounds):
        for tie in each.ties:
            yield f"{each.name}: {tie.home} v {tie.away}" + (f", won by {tie.winner}" if tie.winner else "")


def _cup(forecast: Forecast, words: Wording) -> list[str]:
    table = cup_table(forecast, words)
    if len(table.rows) == 1:
        strengths = [] if forecast.table else ["", *_strengths(forecast, words)]
        return [f"{table.rows[0].name} won the cup.", *strengths]
    *reach, win = table.only("strength", *table.chances[-_CUP_ROUNDS_SHOWN - 1 :]).columns
    # The chances of winning are rounded together, so that they add up to 100.
    *wins, unnamed = percents([*(row.cells["p_win"].value for row in table.rows), forecast.unnamed_win])
    rows = [
        row._replace(cells=row.cells | {"p_win": Cell(text)})
        for row, text in zip(table.rows, wins, strict=True)
    ]
    if forecast.unnamed_win:
        blank = {each.key: Cell("") for each in reach}
        rows.insert(0, Row("Clubs yet to enter", blank | {"p_win": Cell(unnamed)}))
    return _plain(table._replace(columns=[*reach, win._replace(title="Wins")], rows=rows), _MOST_ROWS)


def _strengths(forecast: Forecast, words: Wording) -> list[str]:
    table = ratings_table(forecast, words)
    return _plain(table.only("attack", "defence", "strength", "interval"), _MOST_ROWS)


def _plain(table: Table, most: int | None = None) -> list[str]:
    """Numbers keep to ASCII, which any terminal can show and any program can read."""
    shown = table._replace(rows=table.rows[:most])
    lines = [line.replace("−", "-").replace("–", "-") for line in shown.lines()]
    return [*lines, *_rest(len(table.rows) - len(shown.rows), "json"), *table.notes]


def _gate(forecast: Forecast) -> Iterator[str]:
    found = forecast.diagnostics
    yield (
        f"The fit passed its checks: R-hat {found.max_rhat:.3f}, "
        f"{min(found.min_ess_bulk, found.min_ess_tail):,.0f} effective draws or more, no divergences."
    )


def _rest(count: int, output: str) -> Iterator[str]:
    if count > 0:
        yield f"...and {count} more, which --format {output} lists."
