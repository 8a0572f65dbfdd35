"""Blocks and sentences about matches: their chances, their results and how the two compare."""

from collections.abc import Sequence

from pitchcast.domain.forecast import Forecast
from pitchcast.report.documents.document import Block, Matches, noted
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.facts.reviews import Tallies
from pitchcast.report.tables.clubs import chance_cell
from pitchcast.report.tables.table import Cell, Column, Row, simple_table
from pitchcast.report.text.wording import Wording


def pairing(line: MatchLine) -> str:
    return f"{line.home} – {line.away}"


def match_list(lines: Sequence[MatchLine]) -> list[Block]:
    return [Matches(lines)] if lines else []


def goal_forecasts(lines: Sequence[MatchLine], words: Wording) -> list[Block]:
    _ = words.gettext
    rows = [
        [
            pairing(line),
            "–".join(
                words.number(xg, 1) for xg in (fixture.expected_home_goals, fixture.expected_away_goals)
            ),
            f"{likeliest.home}–{likeliest.away} ({words.percent(likeliest.p)})",
            words.percent(fixture.p_over_2_5),
            words.percent(fixture.p_both_score),
        ]
        for line in lines
        if (fixture := line.fixture)
        for likeliest in fixture.likeliest_scores[:1]
    ]
    headings = (
        _("Match"),
        _("Expected goals"),
        _("Likeliest score"),
        _("Three goals or more"),
        _("Both score"),
    )
    return noted(simple_table(_("Goals"), headings, rows))


def stakes(line: MatchLine | None, forecast: Forecast, words: Wording, most: int = 6) -> list[Block]:
    """Returns a table of the season's chances after each of a match's three results."""
    if not (line and line.fixture and line.fixture.stakes):
        return []
    _, followed = words.gettext, {zone.key: zone for zone in forecast.followed}
    rows: list[list[Row | Cell]] = [
        [
            Row(swing.team, {}, detail=words.zone_name(zone)),
            *(chance_cell(p, zone, words) for p in (swing.if_home, swing.if_draw, swing.if_away)),
        ]
        for swing in line.fixture.stakes.every_swing
        if (zone := followed.get(swing.zone))
    ]
    outcomes = (_("%(club)s win") % {"club": line.home}, _("Draw"), _("%(club)s win") % {"club": line.away})
    columns = (Column(title, kind="title") for title in outcomes)
    ended = _("It ended %(score)s.") % {"score": line.scoreline} if line.scoreline else ""
    return noted(simple_table(pairing(line), [pairing(line), *columns], rows[:most]), ended)


def record_sentence(record: Tallies, words: Wording) -> str:
    """Says how often our likeliest outcome came about, and the bookmakers' if they priced every match."""
    _, said = words.gettext, []
    ours = (
        _("Our likeliest outcome came up in %(called)s of %(matches)s."),
        _("Our likeliest outcome came up in %(called)s of %(matches)s (reconstructed)."),
    )
    for sentence, tally in zip(ours, record, strict=True):
        if tally:
            market = _("The bookmakers' came up in %(market_called)s.") * (tally.market_called is not None)
            said.append(f"{sentence} {market}".strip() % tally._asdict())
    return " ".join(said)
