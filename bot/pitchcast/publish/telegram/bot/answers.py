"""Answers to readers' questions, from the stored Forecasts."""

import re
from collections.abc import Sequence
from datetime import date, timedelta

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.rounds import cluster_rounds
from pitchcast.publish.telegram.bot.club_answers import match, names_two_clubs, team
from pitchcast.publish.telegram.bot.commands import QUESTIONS, Answer, Button, menu, render
from pitchcast.publish.telegram.bot.replies import MOST_CLUBS, Replies
from pitchcast.report import addresses
from pitchcast.report.facts.clubs import club_spellings
from pitchcast.report.facts.lines import MatchLine, in_their_ties
from pitchcast.report.facts.races import races, winner
from pitchcast.report.facts.season_matches import SeasonMatches
from pitchcast.report.tables.clubs import league_table, ratings_table
from pitchcast.report.tables.table import Table
from pitchcast.store.competition import StoredCompetition

_NAME_COLUMN = 15
_MOST_MATCHES = 18
_ROUND_WITHIN = timedelta(days=21)


def answer_question(replies: Replies, command: str, typed: str = "") -> Answer:
    """With no command, `typed` is all that someone wrote."""
    if command not in QUESTIONS and (command or not typed):
        return _help(replies)
    if not replies.directory.competitions:
        return replies.sorry("no forecast")
    return _ANSWERS.get(command, _plain_text)(replies, typed)


def _help(replies: Replies) -> Answer:
    _ = replies.words.gettext
    buttons = [Button(_("Next round"), "next"), Button(_("Table"), "table"), Button(_("Results"), "results")]
    if replies.settings.takes_followers:
        buttons.append(Button(_("Follow a club"), "follow"))
    return render("help", replies.settings, buttons, menu=menu(replies.settings))


def _plain_text(replies: Replies, typed: str) -> Answer:
    if replies.directory.find_subject(typed)[1]:
        return _table(replies, typed)
    return match(replies, typed) if names_two_clubs(replies.directory, typed) else team(replies, typed)


def _next(replies: Replies, typed: str) -> Answer:
    directory = replies.directory
    stored = (
        directory.find_subject(typed)[1] if typed else min(directory.competitions, key=replies.next_kickoff)
    )
    if not stored:
        return team(replies, typed)
    coming = {line.match: line for line in replies.coming(stored)}
    until = replies.next_kickoff(stored) + _ROUND_WITHIN
    first_round = next(iter(cluster_rounds([m for m in coming if m.starts and m.starts < until])), [])
    lines = [line for line in coming.values() if line.match in first_round]
    shown, buttons = _foremost(lines, stored), replies.other_competitions("next", stored)
    page = addresses.matches_page(stored.key)
    return replies.about(
        "next",
        stored,
        buttons,
        page,
        lines=in_their_ties(shown, stored.forecast),
        more=len(lines) - len(shown),
    )


def _table(replies: Replies, typed: str) -> Answer:
    if isinstance(stored := replies.one_competition("table", typed), Answer):
        return stored
    table = league_table(stored.forecast, replies.words).only("played", "points", "expected", "difference")
    arrowed = [each._replace(brief="→") if each.key == "expected" else each for each in table.columns]
    table = table._replace(columns=arrowed[:3])
    return replies.about(
        "table",
        stored,
        replies.other_competitions("table", stored),
        table=table,
        lines=_narrow(table, stored.forecast),
        races=races(stored.forecast),
        champion=winner(stored.forecast),
    )


def _ratings(replies: Replies, typed: str) -> Answer:
    if isinstance(stored := replies.one_competition("ratings", typed), Answer):
        return stored
    table = ratings_table(stored.forecast, replies.words).only("strength")
    return replies.about(
        "ratings",
        stored,
        replies.other_competitions("ratings", stored),
        addresses.ratings_page(stored.key),
        lines=_narrow(
            table._replace(rows=[row for row in table.rows if row.place][:MOST_CLUBS]), stored.forecast
        ),
    )


def _results(replies: Replies, typed: str) -> Answer:
    club, stored = replies.directory.find_subject(typed)
    if club:
        return _results_of_club(replies, club)
    if typed and not stored:
        return replies.which_club("results", typed)
    stored = stored or max(
        replies.directory.competitions, key=lambda each: each.entry.last_result or date.min
    )
    rounds = _season(replies, stored).results
    rounds = rounds[: 1 if rounds and len(rounds[0].lines) > 2 else 2]  # a round may only just have begun
    groups = [(label, in_their_ties(_foremost(lines, stored), stored.forecast)) for label, lines in rounds]
    more = sum(max(0, len(lines) - _MOST_MATCHES) for _, lines in rounds)
    buttons, page = replies.other_competitions("results", stored), addresses.matches_page(stored.key)
    return replies.about("results", stored, buttons, page, club=None, groups=groups, more=more)


def _results_of_club(replies: Replies, club: str) -> Answer:
    groups = [
        (replies.forecast(stored).name, in_their_ties(lines[-5:], stored.forecast))
        for stored, name, _ in replies.directory.entrants[club]
        if (lines := _season(replies, stored).played_by(name))
    ]
    home = replies.directory.at_home(club)
    page = addresses.club_page(home.stored.key, home.name)
    return replies.about("results", home.stored, page=page, club=home.name, groups=groups, more=0)


def _season(replies: Replies, stored: StoredCompetition) -> SeasonMatches:
    return SeasonMatches(stored.forecast, stored.matches, stored.calls, replies.words)


def _foremost(lines: Sequence[MatchLine], stored: StoredCompetition) -> list[MatchLine]:
    """Shortens a long round to the matches of the strongest clubs."""
    rank = {club.name: rank for rank, club in enumerate(stored.forecast.teams)}
    best = sorted(lines, key=lambda line: min(rank.get(name, len(rank)) for name in line.match.pairing))
    return [line for line in lines if line in best[:_MOST_MATCHES]]


_ANSWERS = {
    "next": _next,
    "table": _table,
    "results": _results,
    "ratings": _ratings,
    "team": team,
    "match": match,
}


def _narrow(table: Table, forecast: Forecast) -> list[str]:
    """Returns the table in lines that fit a phone. A long name gives way to another that the club goes by."""
    short = {
        club: max(
            (name for name in names if len(name) <= _NAME_COLUMN),
            key=lambda name: (name in club, len(name)),
            default=f"{club[: _NAME_COLUMN - 1]}…",
        )
        for club, names in club_spellings(forecast).items()
    }
    lines = table._replace(
        rows=[row._replace(name=short.get(row.name, row.name)) for row in table.rows]
    ).lines(brief=True)
    # A leading figure space keeps a line from being trimmed.
    return [re.sub("^ ", "\u2007", line) for line in lines] if table.rows else []
