"""Blocks about the season: the table or the cup, and where the model disagrees with a bracket."""

from datetime import date

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.moment import Moment
from pitchcast.domain.outlook import CupMatch
from pitchcast.report.documents.document import Block, Heading, Paragraph, noted
from pitchcast.report.documents.sentences import lacks_sentence, no_outlook_sentence, unnamed_sentence
from pitchcast.report.facts.lines import score_text
from pitchcast.report.facts.races import table_is_final, tells_clubs_apart
from pitchcast.report.tables.bracket import cup_stages
from pitchcast.report.tables.clubs import cup_table, league_table
from pitchcast.report.tables.table import Column, Table, simple_table
from pitchcast.report.text.wording import Wording

_MOST_CUP_CLUBS = 32
_LAST_CUP_ROUNDS = 3


def outlook(
    forecast: Forecast, words: Wording, since: Moment | None = None, with_table: bool = True
) -> list[Block]:
    """Returns the table or the cup with its chances, and how they have changed `since` an earlier moment.

    `with_table` says whether a knockout is followed by the table that led to it.
    """
    if not tells_clubs_apart(forecast):
        return []
    if forecast.cup and (not forecast.season or table_is_final(forecast)):
        lacks = lacks_sentence(forecast, words)
        league = _league(forecast, words, since) or ([Paragraph(lacks)] if lacks else [])
        return _cup(forecast, words, since) + (league if with_table or lacks else [])
    reason = [] if forecast.season else [Paragraph(no_outlook_sentence(forecast, words))]
    return [*reason, *_league(forecast, words, since)]


def disagreements(forecast: Forecast, words: Wording) -> list[Block]:
    _ = words.gettext
    rows = [
        [
            club.team,
            str(club.model_rank),
            str(club.bracket_rank),
            "; ".join(_result(match, words) for match in club.matches),
        ]
        for club in forecast.disagreements
    ]
    columns = (
        _("Club"),
        _("Rank by the model"),
        _("Rank by the bracket"),
        Column(_("Matches"), numeric=False),
    )
    title = _("Where the model and the bracket disagree")
    lead = _("The bracket counts only how far a club got. The model also weighs whom it met, and the scores.")
    return [Heading(title), Paragraph(lead), simple_table(title, columns, rows)] if rows else []


def _league(forecast: Forecast, words: Wording, since: Moment | None) -> list[Block]:
    table = league_table(forecast, words, since)
    chances = [] if forecast.cup and table_is_final(forecast) else table.chances
    table = table.only("played", "won", "drawn", "lost", "difference", "points", "expected", *chances)
    zones = [f"{words.zone_name(z)}: {words.zone_places(z).lower()}." for z in forecast.followed if z.first]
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
        unnamed_sentence(forecast, words),
    )


def _result(match: CupMatch, words: Wording) -> str:
    goals = match.extra_time or match.score
    penalties = match.shootout and words.gettext("%(score)s on penalties") % {
        "score": score_text(match.shootout)
    }
    return f"{match.home} {score_text(goals) if goals else '–'} {match.away}" + f" ({penalties})" * bool(
        penalties
    )
