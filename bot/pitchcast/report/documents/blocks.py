"""The blocks that reports are made of: matches, the table or the cup, and a forecast's diagnostics."""

from collections.abc import Sequence
from datetime import date

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.moment import Moment
from pitchcast.domain.outlook import CupMatch
from pitchcast.report.documents import sentences
from pitchcast.report.documents.document import Block, Heading, Matches, Paragraph, noted
from pitchcast.report.facts.lines import MatchLine, score_text
from pitchcast.report.facts.races import table_is_final, tells_clubs_apart
from pitchcast.report.tables.bracket import cup_stages
from pitchcast.report.tables.clubs import chance_cell, cup_table, league_table
from pitchcast.report.tables.table import Cell, Column, Row, Table, simple_table
from pitchcast.report.text.parameters import label
from pitchcast.report.text.wording import Wording

_MOST_CUP_CLUBS = 32
_LAST_CUP_ROUNDS = 3


def pairing(line: MatchLine) -> str:
    return f"{line.home} – {line.away}"


def match_list(lines: Sequence[MatchLine]) -> list[Block]:
    return [Matches(lines)] if lines else []


def goal_forecasts(lines: Sequence[MatchLine], words: Wording) -> list[Block]:
    _ = words.gettext
    rows = []
    for line, fixture in ((line, line.fixture) for line in lines if line.fixture):
        expected, likeliest = (
            (fixture.expected_home_goals, fixture.expected_away_goals),
            fixture.likeliest_scores[0],
        )
        goals = "–".join(words.number(each, 1) for each in expected)
        score = f"{likeliest.home}–{likeliest.away} ({words.percent(likeliest.p)})"
        rows.append(
            [pairing(line), goals, score, *map(words.percent, (fixture.p_over_2_5, fixture.p_both_score))]
        )
    headings = _("Expected goals"), _("Likeliest score"), _("Three goals or more"), _("Both score")
    return noted(simple_table(_("Goals"), (_("Match"), *headings), rows))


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
    outcomes = (_("%(club)s win", club=line.home), _("Draw"), _("%(club)s win", club=line.away))
    columns = (Column(title, kind="title") for title in outcomes)
    ended = _("It ended %(score)s.", score=line.scoreline) if line.scoreline else ""
    return noted(simple_table(pairing(line), [pairing(line), *columns], rows[:most]), ended)


def outlook(
    forecast: Forecast, words: Wording, since: Moment | None = None, with_table: bool = True
) -> list[Block]:
    """Returns the table or the cup with its chances, and how they have changed `since` an earlier moment.

    `with_table` says whether a knockout is followed by the table that led to it.
    """
    if not tells_clubs_apart(forecast):
        return []
    if forecast.cup and (not forecast.season or table_is_final(forecast)):
        lacks = sentences.lacks_sentence(forecast, words)
        league = _league(forecast, words, since) or ([Paragraph(lacks)] if lacks else [])
        return _cup(forecast, words, since) + (league if with_table or lacks else [])
    reason = [] if forecast.season else [Paragraph(sentences.no_outlook_sentence(forecast, words))]
    return [*reason, *_league(forecast, words, since)]


def disagreements(forecast: Forecast, words: Wording) -> list[Block]:
    _ = words.gettext
    rows = []
    for club in forecast.disagreements:
        results = "; ".join(_result(match, words) for match in club.matches)
        rows.append([club.team, str(club.model_rank), str(club.bracket_rank), results])
    columns = _("Club"), _("Rank by the model"), _("Rank by the bracket"), Column(_("Matches"), numeric=False)
    title = _("Where the model and the bracket disagree")
    lead = _("The bracket counts only how far a club got. The model also weighs whom it met, and the scores.")
    return [Heading(title), Paragraph(lead), simple_table(title, columns, rows)] if rows else []


def _league(forecast: Forecast, words: Wording, since: Moment | None) -> list[Block]:
    table = league_table(forecast, words, since)
    chances = [] if forecast.cup and table_is_final(forecast) else table.chances
    table = table.only("played", "won", "drawn", "lost", "difference", "points", "expected", *chances)
    unclear = (z for z in forecast.followed if z.first and z.last > 1 and not z.name.startswith("Top "))
    zones = [f"{words.zone_name(zone)}: {words.zone_places(zone).lower()}." for zone in unclear]
    return noted(table, *zones, _arrows(table, since.as_of if since else forecast.moved_since, words))


def _arrows(table: Table, since: date | None, words: Wording) -> str:
    note = words.gettext("Arrows show the change since %(day)s, in percentage points.")
    return note % {"day": words.long_day(since)} if since and table.has_moves else ""


def _cup(forecast: Forecast, words: Wording, since: Moment | None) -> list[Block]:
    _, table = words.gettext, cup_table(forecast, words, since)
    if len(table.rows) < 2:
        stages = cup_stages(forecast, words)[: _LAST_CUP_ROUNDS + 1]
        furthest = [[club, stage.name] for stage in stages for club in stage.clubs]
        return noted(
            simple_table(_("The cup"), [_("Club"), Column(_("Got as far as"), numeric=False)], furthest)
        )
    likeliest = _("These are the likeliest winners of the %(left)s clubs that are left.")
    return noted(
        table.only(*table.chances[-_LAST_CUP_ROUNDS - 1 :])._replace(rows=table.rows[:_MOST_CUP_CLUBS]),
        _("Each club's chance of getting that far."),
        _arrows(table, since.as_of if since else None, words),
        likeliest % {"left": len(table.rows)} if len(table.rows) > _MOST_CUP_CLUBS else "",
        sentences.unnamed_sentence(forecast, words),
    )


def _result(match: CupMatch, words: Wording) -> str:
    goals, penalties = match.extra_time or match.score, words.gettext("%(score)s on penalties")
    result = f"{match.home} {score_text(goals) if goals else '–'} {match.away}"
    return f"{result} ({penalties % {'score': score_text(match.shootout)}})" if match.shootout else result


def notices(forecast: Forecast, sealed: bool, words: Wording) -> list[str]:
    """Says when the forecast was made, and what it cannot know."""
    _ = words.gettext
    sentence = (
        _("Sealed: this forecast was stored on %(time)s, and has not been touched since.")
        if sealed
        else _("Reconstructed: this forecast was not made live. It uses only what was known on %(time)s.")
    )
    caveats = [sentences.lacks_sentence(forecast, words), sentences.blind_spot_sentence(forecast, words)]
    return [sentence % {"time": words.moment(forecast.as_of)}, *filter(None, caveats)]


def workings(forecast: Forecast, words: Wording) -> list[Block]:
    _ = words.gettext
    found, provenance = forecast.diagnostics, forecast.provenance
    fit = _(
        "The %(model)s model was fitted to %(matches)s matches, with %(chains)s chains and %(draws)s draws. "
        "The fit passed every check below; one that fails is never published.",
        model=label(forecast.model, words),
        matches=words.number(forecast.matches_fitted),
        chains=found.chains,
        draws=words.number(found.draws),
    )
    rows = [
        [_("The chains agree (largest R-hat)"), words.number(found.max_rhat, 3)],
        [_("Enough draws (smallest bulk ESS)"), words.number(found.min_ess_bulk)],
        [_("Enough draws in the tails (smallest tail ESS)"), words.number(found.min_ess_tail)],
        [_("The sampler kept its footing (divergences)"), str(found.divergences)],
        [_("It was never cut short (maximum tree depth)"), str(found.max_treedepth_hits)],
        [_("It explored freely (smallest E-BFMI)"), words.number(found.min_ebfmi, 2)],
    ]
    versions = ", ".join(f"{name} {version}" for name, version in provenance.versions.items())
    hashes = {"data": provenance.data_hash[:12], "model": provenance.model_hash[:12], "seed": provenance.seed}
    origin = _("Data %(data)s, model %(model)s, seed %(seed)s; %(versions)s.", versions=versions, **hashes)
    return [Paragraph(fit), *noted(simple_table(_("Diagnostics"), (_("Check"), _("Value")), rows), origin)]
