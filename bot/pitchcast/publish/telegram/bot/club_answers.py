"""Answers about one club, or about two that meet."""

import re
from collections.abc import Sequence
from datetime import timedelta
from itertools import product

from pitchcast.domain.forecast import Forecast
from pitchcast.domain.match import Match
from pitchcast.domain.outlook import Decider
from pitchcast.publish.telegram.bot.commands import Answer, Button, handle
from pitchcast.publish.telegram.bot.directory import ClubDirectory
from pitchcast.publish.telegram.bot.replies import MOST_CHOICES, MOST_CLUBS, Replies
from pitchcast.report import addresses
from pitchcast.report.facts.lines import MatchLine
from pitchcast.report.facts.settled import round_deciders
from pitchcast.store.competition import StoredCompetition

_SAME_ROUND = timedelta(days=2, hours=12)
_VERSUS = re.compile(r"\s(?:vs?\.?|mot|[-–—])\s|,", re.IGNORECASE)


def team(replies: Replies, typed: str) -> Answer:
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


def match(replies: Replies, typed: str) -> Answer:
    directory = replies.directory
    if not typed:
        stored = min(directory.competitions, key=replies.next_kickoff)
        lines = replies.coming(stored)[:MOST_CHOICES]
        pairs = [[directory.id_of(stored, name) for name in line.match.pairing] for line in lines]
        return replies.sorry("two clubs", _pairing_buttons(directory, pairs))
    clubs, sides = directory.find_clubs(typed).keys, _two_sides(directory, typed)
    if sides and (not clubs or _VERSUS.search(typed) or names_two_clubs(directory, typed)):
        return _between(replies, sides)
    if len(clubs) != 1:
        return replies.which_club("match", typed)
    ahead = replies.matches_ahead(clubs[0])
    return _chances(replies, *ahead[0]) if ahead else team(replies, handle(clubs[0]))


def names_two_clubs(directory: ClubDirectory, typed: str) -> bool:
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
    return [
        Button(
            " – ".join(directory.at_home(club).name for club in pair), "match", ", ".join(map(handle, pair))
        )
        for pair in known
    ]
