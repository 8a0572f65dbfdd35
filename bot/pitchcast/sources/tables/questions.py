"""Stopping to ask when a sheet or an unused column would change the table, had it been understood.

No heading is guessed at. A column matters if its values divide the matches as competitions do, as seasons
do, or into the played and the unplayed. A referee's name does none of these.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import pairwise
from math import comb
from typing import NamedTuple

from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match, clubs_of
from pitchcast.domain.round_names import read_round
from pitchcast.sources.reading import FileReading, listed, option
from pitchcast.sources.values import quoted, simplify, split_title

SHEET, CAPTION = "sheet", "caption"  # the headings under which these can be named as columns
DOUBTED = ("stage", "status", "played", "notes")  # columns in use, whose values may not all be understood

_FEWEST_FOR_A_PATTERN = 3
_MATCHES_A_CLUB = 2.5  # which is five rounds
_MOST_OF_A_TWIN = 0.9
_BETWEEN_SEASONS, _MOST_OF_A_YEAR = timedelta(days=45), timedelta(days=300)

Parts = dict[str, list[Match]]  # the matches that have each value of a column


class Listing(NamedTuple):
    """A match is listed with its competition's code, and the cells of its row that are in doubt."""

    code: str
    match: Match
    cells: dict[str, str]  # by heading
    in_use: dict[str, str]  # the heading of each column that was read


def ask_what_matters(entries: Sequence[Listing], reading: FileReading) -> None:
    codes = {simplify(entry.code) for entry in entries}
    for code in sorted(codes & {simplify(reading.layout.code or "?")} - {""} or codes):
        own = sorted((e for e in entries if simplify(e.code) == code), key=lambda e: e.match.day or date.min)
        # A list of fixtures may be kept beside the results, and repeat them.
        decided = {(m.day, m.pairing) for _, m, *_ in own if m.day and m.decided}
        own = [e for e in own if e.match.decided or (e.match.day, e.match.pairing) not in decided]
        for heading in dict.fromkeys(heading for entry in own for heading in entry.cells):
            for question in _questions(own, heading):
                raise InputError(
                    f"{reading.origin}: {question} If it does not matter, use {option(ignore=[heading])}."
                )
        results = {(m.day, m.kickoff, *m.pairing, m.score) for _, m, *_ in own if m.day and m.score}
        twice = [match for match, count in Counter(result[:4] for result in results).items() if count > 1]
        if len(twice) >= max(_FEWEST_FOR_A_PATTERN, len(results) / 4):
            day, _, home, away = min(twice, key=str)
            raise InputError(
                f"{reading.origin}: {len(twice)} matches have two different results, such as {home} v "
                f"{away} on {day}. If these are two competitions, tell them apart in a column headed league."
            )


def _questions(entries: Sequence[Listing], heading: str) -> Iterator[str]:
    parts: Parts = {}
    for entry in entries:
        parts.setdefault(entry.cells.get(heading, ""), []).append(entry.match)
    if len(parts) < 2:
        return
    code, in_use = entries[-1].code, entries[-1].in_use
    subject = f"the {heading}s" if heading in (SHEET, CAPTION) else f"the values under {quoted(heading)}"
    subject += f" ({listed(map(quoted, parts))})"

    def joined(column: str) -> dict[str, str]:
        return {column: f"{heading}+{in_use[column]}" if column in in_use else heading}

    results = [entry.cells.get(heading, "") for entry in entries if entry.match.played]
    # Real goalless draws, which a column of scorers also marks, do not all come at the end.
    yes_or_no = len(parts) == 2 and all(parts) and heading not in (SHEET, CAPTION)
    last = results[-1:] if yes_or_no else results[-_FEWEST_FOR_A_PATTERN:]
    closing = len(set(last)) == 1 < len(set(results))
    if closing and all(match.score == (0, 0) for match in parts[last[0]] if match.played):
        yield (
            f"every result with {quoted(last[0])} under {quoted(heading)} is 0-0. If those matches are yet "
            f"to be played, use {option(values={heading: {last[0]: 'scheduled'}})}."
        )
    restarts = heading not in map(in_use.get, DOUBTED[1:]) and _are_seasons(parts)
    # A season is named by its dates or by a year. With neither, it can only be picked as a competition is.
    if restarts and (entries[-1].match.day or all(split_title(value[:80])[1] for value in parts)):
        yield (
            f"{subject} each have a whole round of the same clubs. If each has a table of its own, use "
            f"{option(columns=joined('season'))}."
        )
    if restarts or (heading not in map(in_use.get, DOUBTED) and _are_competitions(entries, heading)):
        main = max(parts, key=lambda value: len(parts[value]))
        named = {} if main else {"values": {heading: {"": (main := "League")}}}
        columns = {} if heading == SHEET and not code else {"columns": joined("league")}
        yield (
            f"{subject} seem to be different competitions. Pick one, as in "
            f"{option(**columns, **named, code=f'{main} {code}'.strip())}. "
            f"If they are groups of one competition, use {option(columns={'group': heading})}."
        )


def _are_seasons(parts: Parts) -> bool:
    """Tells whether the clubs all meet equally often under one value, and start again under the next."""
    seasons: dict[str, Parts] = {}
    for value, matches in parts.items():
        for match in matches if value else ():
            seasons.setdefault(match.season, {}).setdefault(value, []).append(match)
    for first, second in (pair for season in seasons.values() for pair in pairwise(season.values())):
        clubs, meetings = clubs_of(first), Counter(frozenset(match.pairing) for match in first)
        whole = len(clubs) > 3 and len(meetings) == comb(len(clubs), 2) and len(set(meetings.values())) == 1
        opens, closes, reopens = (match.day or date.min for match in (first[0], first[-1], second[0]))
        # Dates alone tell apart seasons that are a year apart, and a calendar year is no season's half.
        soon = closes <= reopens < opens + _MOST_OF_A_YEAR
        again = clubs_of(second)
        same_clubs = len(again) >= len(clubs) - 1 and 2 * len(again & clubs) >= len(clubs)
        restart = same_clubs and not read_round(second[0].round).knockout
        if whole and soon and restart and str(opens.year) not in parts:
            return True
    return False


def _are_competitions(entries: Sequence[Listing], heading: str) -> bool:
    """Tells whether the last year's commonest value is a league to which the other rows do not belong.

    A row does not belong if it has another club, or repeats one of the league's pairings.
    """
    today, spell, before = entries[-1].match.day or date.min, 0, date.min
    rows: dict[str, list[tuple[object, str, str]]] = {}  # each is a season, a host and a visitor
    for _, match, cells, _ in entries:
        day = match.day or date.min
        spell, before = spell + (day - before > _BETWEEN_SEASONS), day
        if today - day < _MOST_OF_A_YEAR and not match.playoff:
            rows.setdefault(cells.get(heading, ""), []).append((match.season or spell, *match.pairing))
    league, *rest = sorted(rows.values(), key=len, reverse=True) or [[]]
    others = [row for part in rest for row in part if row[0] in (league[0][0], league[-1][0])]
    pairings, clubs = set(league), {club for row in league for club in row[1:]}
    pairs = len({frozenset(row[1:]) for row in league})
    crossing = sum(not clubs.isdisjoint(row[1:]) for row in others)
    strangers = sum(
        not clubs.issuperset(row[1:]) or (row in pairings and len(pairings) == len(league)) for row in others
    )
    # In the first weeks, chance alone can leave a club out of a value's rows, so then no row may cross.
    established = len(league) >= _MATCHES_A_CLUB * len(clubs) or pairs == comb(len(clubs), 2)
    twin = len(rest) == 1 and strangers > _MOST_OF_A_TWIN * len(others)  # as the same clubs' reserves are
    closed = (twin or crossing <= len(league) / 2) if established else not crossing
    return pairs > len(clubs) and closed and 2 * strangers > len(others)
