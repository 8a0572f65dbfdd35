"""Answers to readers' questions, from the stored Forecasts."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from itertools import product

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.match import Match
from pitchcast.domain.outlook import Decider
from pitchcast.domain.rounds import cluster_rounds
from pitchcast.publish.telegram.bot.commands import QUESTIONS, Answer, Button, handle, menu, render
from pitchcast.publish.telegram.bot.directory import ClubDirectory
from pitchcast.publish.telegram.bot.replies import MOST_CHOICES, MOST_CLUBS, Replies
from pitchcast.report import addresses
from pitchcast.report.facts.clubs import club_spellings
from pitchcast.report.facts.lines import MatchLine, in_their_ties
from pitchcast.report.facts.races import races, winner
from pitchcast.report.facts.season_matches import SeasonMatches
from pitchcast.report.facts.settled import round_deciders
from pitchcast.report.tables.clubs import league_table, ratings_table
from pitchcast.report.tables.table import Table
from pitchcast.store.competition import StoredCompetition

_NAME_COLUMN = 15
_MOST_MATCHES = 18
_ROUND_WITHIN = timedelta(days=21)
_SAME_ROUND = timedelta(days=2, hours=12)
_VERSUS = re.compile(r"\s(?:vs?\.?|mot|[-–—])\s|,", re.IGNORECASE)


def answer_question(replies: Replies, command: str, typed: str = "") -> Answer:
    """With no command, `typed` is all that someone wrote."""
    if command not in QUESTIONS and (command or not typed):
        return _help(replies)
    if not replies.directory.competitions:
        return replies.sorry("no forecast")
    about_competitions = {"next": _next, "table": _table, "results": _results, "ratings": _ratings}
    answers = about_competitions | {"team": _team, "match": _match}
    return answers.get(command, _plain_text)(replies, typed)


def _help(replies: Replies) -> Answer:
    _ = replies.words.gettext
    buttons = [Button(_("Next round"), "next"), Button(_("Table"), "table"), Button(_("Results"), "results")]
    if replies.settings.takes_followers:
        buttons.append(Button(_("Follow a club"), "follow"))
    return render("help", replies.settings, buttons, menu=menu(replies.settings))


def _plain_text(replies: Replies, typed: str) -> Answer:
    if replies.directory.find_subject(typed)[1]:
        return _table(replies, typed)
    return _match(replies, typed) if _names_two_clubs(replies.directory, typed) else _team(replies, typed)


def _next(replies: Replies, typed: str) -> Answer:
    stored = replies.directory.find_subject(typed)[1] if typed else replies.next_to_play
    if not stored:
        return _team(replies, typed)
    coming = {line.match: line for line in replies.coming(stored)}
    until = replies.next_kickoff(stored) + _ROUND_WITHIN
    first_round = next(iter(cluster_rounds([m for m in coming if m.starts and m.starts < until])), [])
    lines = [line for line in coming.values() if line.match in first_round]
    shown = in_their_ties(_foremost(lines, stored), stored.forecast)
    buttons = replies.other_competitions("next", stored)
    page, more = addresses.matches_page(stored.key), len(lines) - len(shown)
    return replies.about("next", stored, buttons, page, lines=shown, more=more)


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
    rated = [row for row in table.rows if row.place][:MOST_CLUBS]
    lines = _narrow(table._replace(rows=rated), stored.forecast)
    buttons = replies.other_competitions("ratings", stored)
    return replies.about("ratings", stored, buttons, addresses.ratings_page(stored.key), lines=lines)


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
    rows = [row._replace(name=short.get(row.name, row.name)) for row in table.rows]
    lines = table._replace(rows=rows).lines(brief=True)
    # A leading figure space keeps a line from being trimmed.
    return [re.sub("^ ", "\u2007", line) for line in lines] if table.rows else []


def _team(replies: Replies, typed: str) -> Answer:
    if isinstance(club := replies.one_club("team", typed or replies.settings.focus_club or ""), Answer):
        return club
    _, ahead = replies.words.gettext, replies.matches_ahead(club)
    buttons = [Button(_("Next match"), "match", handle(club))] if ahead else []
    buttons.append(Button(_("Results"), "results", handle(club)))
    if replies.settings.takes_followers:
        buttons.append(Button(_("Follow"), "follow", handle(club)))
    home = replies.directory.at_home(club)
    return replies.about(
        "team",
        home.stored,
        buttons,
        addresses.club_page(home.stored.key, home.name),
        club=home.name,
        entrants=[(replies.forecast(each.stored), each.name) for each in replies.directory.entrants[club]],
        lines=[each[1] for each in ahead[:3]],
    )


def _match(replies: Replies, typed: str) -> Answer:
    directory = replies.directory
    if not typed:
        stored = replies.next_to_play
        lines = replies.coming(stored)[:MOST_CHOICES]
        pairs = [[directory.id_of(stored, name) for name in line.match.pairing] for line in lines]
        return replies.sorry("two clubs", _pairing_buttons(directory, pairs))
    clubs, sides = directory.find_clubs(typed).keys, _two_sides(directory, typed)
    if sides and (not clubs or _VERSUS.search(typed) or _names_two_clubs(directory, typed)):
        return _between(replies, sides)
    if len(clubs) != 1:
        return replies.which_club("match", typed)
    ahead = replies.matches_ahead(clubs[0])
    return _chances(replies, *ahead[0]) if ahead else _team(replies, handle(clubs[0]))


def _names_two_clubs(directory: ClubDirectory, typed: str) -> bool:
    """Says whether the text's two halves each fit a club better than the whole does."""
    fits = [directory.find_clubs(side).fit for side in _two_sides(directory, typed)]
    return min(fits, default=0) > directory.find_clubs(typed).fit


def deciders_of(line: MatchLine, forecast: Forecast) -> list[Decider]:
    """Lists what a match can settle for its two clubs, by itself or with those around it."""
    if not (starts := line.match.starts):
        return []
    lines = map(MatchLine.of, forecast.fixtures)
    around = [each for each in lines if each.match.starts and abs(each.match.starts - starts) < _SAME_ROUND]
    own = tuple(decider for decider in forecast.deciders if decider.team in line.match.pairing)
    return round_deciders(forecast.model_copy(update={"deciders": own}), around, None)


def _two_sides(directory: ClubDirectory, typed: str) -> Sequence[str]:
    """Splits a text into two clubs. With no word between them, it takes the split that fits best."""
    if len(sides := _VERSUS.split(typed)) == 2 and all(side.strip() for side in sides):
        return [side.strip() for side in sides]
    words = typed.split()[:8] if " " in typed else typed.split("-", 1)
    splits = [(" ".join(words[:cut]), " ".join(words[cut:])) for cut in range(1, len(words))]
    return max(splits, key=lambda two: sum(directory.find_clubs(side).fit for side in two), default=())


def _between(replies: Replies, sides: Sequence[str]) -> Answer:
    directory = replies.directory
    hosts, visitors = (directory.find_clubs(side).keys for side in sides)
    if not (hosts and visitors):
        return replies.which_club("match", sides[1] if hosts else sides[0])
    asked = [(home, away) for home, away in product(hosts, visitors) if home != away]
    if not asked:
        return replies.sorry("two clubs")
    meetings = {pair: meeting for pair in asked[:MOST_CLUBS] if (meeting := _meeting(replies, *pair))}
    if len(meetings) == 1:
        return _chances(replies, *next(iter(meetings.values())))
    if meetings:
        return replies.sorry("which club", _pairing_buttons(directory, list(meetings)))
    return replies.sorry("never meet", names=[directory.at_home(club).name for club in asked[0]])


def _meeting(replies: Replies, home: str, away: str) -> tuple[StoredCompetition, MatchLine] | None:
    """Finds the clubs' next match with that host or on neutral ground, or else has them meet today."""
    directory = replies.directory
    for stored, line in replies.matches_ahead(home):
        pair = [directory.id_of(stored, name) for name in line.match.pairing]
        if pair == [home, away] or (line.match.neutral and pair == [away, home]):
            return stored, line
    for host, visitor in product(directory.entrants[home], directory.entrants[away]):
        pairings, names = host.stored.forecast.head_to_head, (host.name, visitor.name)
        if host.stored is visitor.stored and set(names) <= set(pairings.clubs):
            return host.stored, MatchLine(Match(*names), pairings.between(*names).chances)
    return None


def _chances(replies: Replies, stored: StoredCompetition, line: MatchLine) -> Answer:
    known = [name for name in line.match.pairing if name in replies.directory.ids[stored.key]]
    buttons = [replies.club_button("team", stored, name) for name in known]
    return replies.about("match", stored, buttons, line=line, deciders=deciders_of(line, stored.forecast))


def _pairing_buttons(directory: ClubDirectory, pairs: Sequence[Sequence[str]]) -> list[Button]:
    known = [pair for pair in pairs if directory.entrants.keys() >= set(pair)][:MOST_CHOICES]
    names = {club: directory.at_home(club).name for pair in known for club in pair}
    return [Button(f"{names[a]} – {names[b]}", "match", f"{handle(a)}, {handle(b)}") for a, b in known]
