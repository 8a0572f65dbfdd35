"""Blocks and sentences about matches: their chances, their results and how the two compare."""

from collections.abc import Sequence

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.match import Match, Status
from pitchcast.domain.outlook import CupMatch
from pitchcast.report.documents.document import Block, Matches, MatchRow, Note, Paragraph, noted
from pitchcast.report.facts.lines import MatchLine, score_text
from pitchcast.report.facts.tally import Record
from pitchcast.report.tables.clubs import chance_cell
from pitchcast.report.tables.table import Cell, Column, Row, simple_table
from pitchcast.report.text.language import N_
from pitchcast.report.text.wording import Wording

_STATUSES = {
    Status.POSTPONED: N_("Postponed"),
    Status.CANCELLED: N_("Cancelled"),
    Status.ABANDONED: N_("Abandoned"),
    Status.AWARDED: N_("Awarded"),
}
_SWINGS = 6


def pairing(line: MatchLine) -> str:
    return f"{line.home} – {line.away}"


def match_list(lines: Sequence[MatchLine], words: Wording) -> list[Block]:
    if not lines:
        return []
    note = words.gettext("Chances are for the result after 90 minutes.")
    return [Matches([_row(line, words) for line in lines]), Note(note)]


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


def stakes(line: MatchLine | None, forecast: Forecast, words: Wording) -> list[Block]:
    if not (line and line.fixture and line.fixture.stakes and line.fixture.stakes.every_swing):
        return []
    _ = words.gettext
    rows: list[list[Row | Cell]] = [
        [
            Row(swing.team, {}, detail=words.zone_name(zone)),
            *(chance_cell(p, zone, words) for p in (swing.if_home, swing.if_draw, swing.if_away)),
        ]
        for swing in line.fixture.stakes.every_swing[:_SWINGS]
        for zone in forecast.zones_by_key.values()
        if zone.key == swing.zone
    ]
    lead = _("%(match)s: the season's chances after each of its three results.") % {"match": pairing(line)}
    if line.match.score:
        lead += " " + _("It ended %(score)s.") % {"score": score_text(line.match.score)}
    columns = (Column(title, kind="title") for title in (_("Home win"), _("Draw"), _("Away win")))
    return [Paragraph(lead), *noted(simple_table(pairing(line), [_("Club"), *columns], rows))]


def key_match_sentence(line: MatchLine | None, words: Wording) -> str:
    return words.gettext("The match to watch is %(match)s.") % {"match": pairing(line)} if line else ""


def surprise_sentence(line: MatchLine | None, words: Wording) -> str:
    if not (line and line.match.score and line.chances):
        return ""
    if (chance := line.chance_of_going_through) is not None:
        sentence = words.gettext(
            "The biggest surprise was %(winner)s knocking out %(loser)s, which we gave %(chance)s."
        )
        return sentence % {"winner": line.through, "loser": line.knocked_out, "chance": words.percent(chance)}
    return words.gettext("The biggest surprise was %(result)s, an outcome that we gave %(chance)s.") % {
        "result": f"{line.home} {score_text(line.match.score)} {line.away}",
        "chance": words.percents(line.chances)[line.match.score.outcome],  # rounded as in the list of matches
    }


def verdict_sentence(lines: Sequence[MatchLine], words: Wording) -> str:
    graded = [line.called for line in lines if line.called is not None]
    sentence = words.ngettext(
        "The likeliest outcome came about in %(called)s of %(num)d match.",
        "The likeliest outcome came about in %(called)s of %(num)d matches.",
        len(graded),
    )
    return sentence % {"called": sum(graded), "num": len(graded)} if graded else ""


def record_table(record: Record, words: Wording) -> list[Block]:
    _ = words.gettext
    rows = [
        [
            name,
            str(tally.matches),
            str(tally.called),
            words.number(tally.expected, 1),
            words.number(tally.rps, 3),
        ]
        for name, tally in ((_("Sealed"), record.sealed), (_("Reconstructed"), record.reconstructed))
        if tally
    ]
    headings = (_("Forecasts"), _("Matches"), _("Called right"), _("Expected right"), "RPS")
    note = _(
        "A match is called right when its likeliest outcome comes about. RPS, the ranked probability score, "
        "is lower the better the chances were; about 0.20 is good. Sealed forecasts were stored before "
        "kick-off, and reconstructed ones were worked out afterwards."
    )
    return noted(simple_table(_("Track record"), headings, rows), note)


def cup_result(match: CupMatch, words: Wording) -> str:
    score = score_text(match.score) if match.score else "–"
    beyond = _beyond_90_minutes(match, words)
    return f"{match.home} {score} {match.away}" + (f" ({', '.join(beyond)})" if beyond else "")


def _row(line: MatchLine, words: Wording) -> MatchRow:
    _ = words.gettext
    match = line.match
    remarks = [_(_STATUSES[match.status])] if match.status in _STATUSES else []
    remarks += _beyond_90_minutes(match, words)
    plain_winner = match.score and (line.home, None, line.away)[match.score.outcome]
    if line.through and line.through != plain_winner:
        remarks.append(_("%(club)s won the tie") % {"club": line.through})
    elif line.tie_favourite and not match.decided:
        club, chance = line.tie_favourite
        remarks.append(
            _("%(club)s %(chance)s to win the tie") % {"club": club, "chance": words.percent(chance)}
        )
    if not line.chances and not line.off:
        remarks.append(_("No forecast was made"))
    graded = match.score if line.chance_of_result is not None else None
    return MatchRow(
        when=words.zoned_kickoff(line.when),
        home=line.home,
        away=line.away,
        score=score_text(match.score) if match.score else "",
        chances=line.chances,
        outcome=graded.outcome if graded else None,
        remark=" · ".join(remarks),
    )


def _beyond_90_minutes(match: Match | CupMatch, words: Wording) -> list[str]:
    _ = words.gettext
    extra_time = match.extra_time if match.extra_time != match.score else None
    stages = ((_("%(score)s after extra time"), extra_time), (_("%(score)s on penalties"), match.shootout))
    return [message % {"score": score_text(score)} for message, score in stages if score]
