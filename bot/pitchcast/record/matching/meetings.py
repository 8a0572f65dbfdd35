"""Splits the reports of one host and visitor in a season into meetings, each of which is one match.

A report is one row of one source, and a pairing is a host and a visitor. Two reports on different days may be
one match that was moved, or two matches. What decides is how often the format lets the clubs meet, and
whether one source lists both days. A meeting after the last round, or with another division's club, is a
play-off. The provider "own" is the operator's file.
"""

from collections import Counter
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain
from typing import NamedTuple

from pitchcast.domain.competition import Competition
from pitchcast.domain.match import Status
from pitchcast.domain.round_names import is_named_knockout
from pitchcast.domain.rules import Rules
from pitchcast.domain.stages import early_pairings
from pitchcast.record.matching.reports import Pairings, Report

_SAME_WEEKEND = timedelta(days=3)
_MOVE_AMONG_REPEATS = timedelta(days=14)
_LONGEST_MOVE = timedelta(days=60)
_ALL_BUT_A_FEW = 0.98  # a feed may lack a match that was never played
_MOST_PAIRINGS_OF_A_GUEST = 4
_NEARLY_ALL = 0.9  # of a league's pairings
_CALLED_OFF = (Status.POSTPONED, Status.ABANDONED, Status.CANCELLED)

FirstDays = dict[tuple[str, str], date]  # by host and visitor


class Frequency(NamedTuple):
    """This is what is known of how often a host receives a visitor in a season."""

    once: bool = False  # it surely does so only once
    once_by_rule: bool = False  # the rules say that it does, whatever the matches show
    repeats: bool = False  # it surely does so several times
    all_met: date = date.max  # when every host had received every visitor
    guests: frozenset[str] = frozenset()  # clubs of other divisions, in the play-offs
    knockout: bool = False
    table_until: date = date.min  # a declared table is surely under way until then


def find_meetings(pairings: Pairings, known: Frequency) -> Iterator[tuple[list[Report], int, bool]]:
    """Yields each match as its reports, its number among that pairing's, and whether it is a play-off."""
    split = {pairing: _split(reports, known) for pairing, reports in pairings.items()}
    for pairing, meetings in split.items():
        with_guest = not known.guests.isdisjoint(pairing)
        two_legs = not known.repeats and len(split.get(pairing[::-1], ())) > 1
        for number, reports in enumerate(meetings, 1):
            after_season = number > 1 and reports[-1].day > known.all_met
            yield reports, number, with_guest or (after_season and (known.once or two_legs))


def frequencies(seasons: dict[str, Pairings], competition: Competition) -> Iterator[tuple[str, Frequency]]:
    """Yields the seasons in order, each with how often its clubs meet."""
    rules_of = {season: competition.rules.for_season(season) for season in sorted(seasons)}
    repeating = {
        season
        for season, rules in rules_of.items()
        if rules.repeats or (not rules.meetings and _pairings_repeat(seasons[season]))
    }
    as_ever = len(seasons) > 1 and not repeating  # no season on record has had a second lap
    for season, rules in rules_of.items():
        first_days = {pairing: reports[0].day for pairing, reports in seasons[season].items()}
        table_until, repeats = _table_until(first_days, rules), season in repeating
        if competition.kind == "cup":
            yield season, Frequency(knockout=True, table_until=table_until)
            continue
        by_rule = bool(rules.clubs or rules.meetings) and not rules.repeats
        once = not repeats and (as_ever or by_rule)
        guests = frozenset(_guests(first_days, rules.clubs, over=season < max(seasons)))
        yield (
            season,
            Frequency(once, by_rule, repeats, _all_met(first_days, guests), guests, False, table_until),
        )


def _table_until(first_days: FirstDays, rules: Rules) -> date:
    """Returns the day until which every match surely belongs to the table that the rules declare."""
    days = sorted(first_days.values())[: early_pairings(rules)]
    return date.max if len(days) < early_pairings(rules) else max(days, default=date.min)


def _pairings_repeat(pairings: Pairings) -> bool:
    """Says whether a feed lists more second meetings than play-offs would explain."""
    repeated = sum(_listed_twice(reports) for reports in pairings.values() if len(reports) > 1)
    return repeated >= 2 and 2 * repeated >= len({home for home, _ in pairings})


def _listed_twice(reports: list[Report]) -> bool:
    """Says whether one source has this pairing as two league matches that are more than a weekend apart."""
    if not reports[0].match.day:
        return len(_split(reports, Frequency())) > 1
    firsts: dict[int, Report] = {}
    return reports[-1].day - reports[0].day > _SAME_WEEKEND and any(
        report.day - (first := firsts.setdefault(report.source.number, report)).day > _SAME_WEEKEND
        and not (report.day - first.day <= _MOVE_AMONG_REPEATS and _is_duplicate(report, first, Frequency()))
        for report in reports
        if report.match.status not in _CALLED_OFF and not report.match.playoff
    )


def _all_met(first_days: FirstDays, guests: frozenset[str]) -> date:
    """Returns the day by which every host had received every visitor, or date.max if that is to come."""
    days = [day for pairing, day in first_days.items() if guests.isdisjoint(pairing)]
    clubs = len(set(chain.from_iterable(first_days)) - guests)
    return max(days) if days and len(days) >= _ALL_BUT_A_FEW * clubs * (clubs - 1) else date.max


def _split(reports: list[Report], known: Frequency) -> list[list[Report]]:
    """Divides one pairing's reports, given in order of day, into a list for each match."""
    meetings = [[reports[0]]]
    for report in reports[1:]:
        if report.match.day is None:
            same = next((meeting for meeting in meetings if _fits_undated(report, meeting, known)), None)
        else:
            # A source that lists both days knows best whether they are two matches, so it speaks for the day.
            that_day = (other for other in reports if other.day == report.day)
            last = meetings[-1]
            same = last if all(_is_same_match(each, last, known) for each in that_day) else None
        if same:
            same.append(report)
        else:
            meetings.append([report])
    return meetings


def _fits_undated(report: Report, meeting: list[Report], known: Frequency) -> bool:
    """Says whether an undated report is of this meeting. It is not if its source has another score for it."""
    match, own = report.match, [other.match for other in meeting if other.source == report.source]
    if known.repeats and any(not (match.round and match.round == other.round) for other in own):
        return False
    return not match.decided or all(other.result[1:] == match.result[1:] for other in own if other.decided)


def _is_duplicate(report: Report, earlier: Report, known: Frequency) -> bool:
    """Says whether a league match is listed again under another date, as its round or its score shows."""
    match, other, gap = report.match, earlier.match, report.day - earlier.day
    in_table = report.day <= known.table_until and not is_named_knockout(match)
    if len({match.score, other.score} - {None}) > 1 or match.playoff or other.playoff:
        return False
    if known.knockout and not in_table:
        return False
    if match.round and other.round:
        same_round = match.round == other.round and not is_named_knockout(match)
        return same_round and (gap <= _LONGEST_MOVE or not known.repeats)
    none_due = (in_table and gap <= _MOVE_AMONG_REPEATS) or not (known.repeats or report.day > known.all_met)
    return match.decided and other.decided and none_due


def _is_same_match(report: Report, meeting: list[Report], known: Frequency) -> bool:
    """Says whether a report, dated no earlier than those of the meeting, is of the same match."""
    gap, match = report.day - meeting[-1].day, report.match
    if match.tournament and any(other.source == report.source and other != report for other in meeting):
        return False  # nations often meet again within days, and their list has each match once
    if not gap or any(_is_duplicate(report, other, known) for other in meeting):
        return True
    if known.repeats and gap > _MOVE_AMONG_REPEATS and meeting[-1].match.score:
        return False

    # A source that has both rows may show by an id, a status or prices whether they are one match.
    own = [other.match for other in meeting if other.source == report.source]
    if match.source_id and any(other.source_id == match.source_id for other in own):
        return True
    if known.repeats and own and report.source.provider == "own" and own[-1].status not in _CALLED_OFF:
        return False
    prices = {each.odds for each in (match, *own) if each.decided and each.odds}
    if known.repeats and gap.days > 1 and len(prices) > 1:
        return False  # a play-off may repeat the last round's pairing and its score, but not its prices

    # What is left turns on the time between the reports, and on whether the format has room for another.
    another_score = match.decided and any(other.decided and other.score != match.score for other in own)
    if gap <= _SAME_WEEKEND and not (known.knockout and own):
        return not another_score or (gap.days == 1 and report.source.provider != "own")
    if match.playoff and not any(other.match.playoff for other in meeting):
        return False
    if not any(other.match.decided for other in meeting):
        return not (known.repeats and own and own[-1].status not in _CALLED_OFF)
    if report.day > known.all_met or another_score:
        return False
    if known.knockout:  # the same score from another feed is the same tie, whatever its date
        return not own and (gap <= _LONGEST_MOVE or match.score == meeting[-1].match.score)
    return known.once or (not own and gap <= (_MOVE_AMONG_REPEATS if known.repeats else _LONGEST_MOVE))


def _guests(pairings: FirstDays, league_size: int | None, *, over: bool) -> set[str]:
    """Finds the clubs of other divisions, which turn up only when their opponents have finished the season.

    `over` says that a later season is known, in which case the file may have begun in the middle of this one.
    """
    counts = Counter(chain.from_iterable(pairings))
    most = min(_MOST_PAIRINGS_OF_A_GUEST, max(counts.values()) // 3)
    rare = {club for club, count in counts.items() if count <= most}
    league = {pairing: day for pairing, day in pairings.items() if rare.isdisjoint(pairing)}
    members = len(counts) - len(rare)
    began_earlier = over and members == league_size
    if not (rare and league) or not (began_earlier or len(league) >= _NEARLY_ALL * members * (members - 1)):
        return set()
    last_day = max(league.values())

    def has_finished(club: str, on: date) -> bool:
        if on > last_day or club in rare:
            return on > last_day
        return sum(day < on for pairing, day in league.items() if club in pairing) >= 2 * (members - 1)

    ties = ((tie, day) for tie, day in pairings.items() if tie not in league)
    return rare - {
        club for tie, day in ties for club, rival in (tie, tie[::-1]) if not has_finished(rival, day)
    }
