"""Which reports of one host and visitor are the same match."""

from collections.abc import Iterator
from datetime import date, timedelta
from itertools import chain
from typing import NamedTuple

from pitchcast.domain.competition import Competition
from pitchcast.domain.match import Match, Score, Status
from pitchcast.domain.round_names import read_round
from pitchcast.domain.rules import Rules
from pitchcast.domain.stages import early_pairings
from pitchcast.record.guests import find_guests
from pitchcast.record.reports import Pairings, Report

_SAME_WEEKEND = timedelta(days=3)
_MOVE_AMONG_REPEATS = timedelta(days=14)
_LONGEST_MOVE = timedelta(days=60)
_ALL_BUT_A_FEW = 0.98  # a feed may lack a match that was never played
_CALLED_OFF = (Status.POSTPONED, Status.ABANDONED, Status.CANCELLED)

Meeting = tuple[list[Report], int, bool]  # a match's reports, its number, and whether it is a play-off


class _Format(NamedTuple):
    """What is known of how often a host receives a visitor in a season."""

    once: bool = False
    repeats: bool = False
    all_met: date = date.max  # when every host had received every visitor
    guests: frozenset[str] = frozenset()
    knockout: bool = False
    table_until: date = date.min  # a declared table is surely under way until then


def find_meetings(seasons: dict[str, Pairings], competition: Competition) -> Iterator[Meeting]:
    for season, shape in _formats(seasons, competition).items():
        pairings, guests = seasons[season], shape.guests
        split = {pairing: _split(reports, shape) for pairing, reports in pairings.items() if len(reports) > 1}
        for pairing, all_reports in pairings.items():
            with_guest = not guests.isdisjoint(pairing)
            if len(all_reports) == 1:
                yield all_reports, 1, with_guest
                continue
            two_legs = not shape.repeats and len(split.get(pairing[::-1], ())) > 1
            for number, reports in enumerate(split[pairing], 1):
                after_season = number > 1 and reports[-1].day > shape.all_met
                yield reports, number, with_guest or (after_season and (shape.once or two_legs))


def hosts_once(competition: Competition, season: str) -> bool:
    """Whether the rules are those of a league in which a host receives each visitor once."""
    rules = competition.rules.for_season(season)
    stated = competition.kind == "league" and bool(rules.clubs or rules.meetings)
    return stated and not rules.repeats


def _formats(seasons: dict[str, Pairings], competition: Competition) -> dict[str, _Format]:
    rules_of = {season: competition.rules.for_season(season) for season in seasons}
    if competition.kind == "cup":
        return {s: _Format(knockout=True, table_until=_table_until(seasons[s], rules_of[s])) for s in seasons}
    repeating = {
        season
        for season, rules in rules_of.items()
        if rules.repeats or (not rules.meetings and _pairings_repeat(seasons[season]))
    }
    latest = max(seasons, default="")
    formats = {}
    for season, pairings in seasons.items():
        rules, repeats = rules_of[season], season in repeating
        as_ever = len(seasons) > 1 and not repeating
        once = not repeats and (as_ever or hosts_once(competition, season))
        first_days = {pairing: reports[0].day for pairing, reports in pairings.items()}
        guests = frozenset(find_guests(first_days, rules.clubs, over=season < latest))
        shape = _Format(once, repeats, _all_met(pairings, guests), guests)
        formats[season] = shape._replace(table_until=_table_until(pairings, rules))
    return formats


def _table_until(pairings: Pairings, rules: Rules) -> date:
    days = sorted(reports[0].day for reports in pairings.values())[: early_pairings(rules)]
    return date.max if len(days) < early_pairings(rules) else max(days, default=date.min)


def _pairings_repeat(pairings: Pairings) -> bool:
    """Whether a feed lists more second meetings than play-offs would explain."""
    repeated = sum(_listed_twice(reports) for reports in pairings.values() if len(reports) > 1)
    return repeated >= 2 and 2 * repeated >= len({home for home, _ in pairings})


def _listed_twice(reports: list[Report]) -> bool:
    if not reports[0].match.day:
        return len(_split(reports, _Format())) > 1
    firsts: dict[int, Report] = {}
    return reports[-1].day - reports[0].day > _SAME_WEEKEND and any(
        report.day - (first := firsts.setdefault(report.voice.number, report)).day > _SAME_WEEKEND
        and not (report.day - first.day <= _MOVE_AMONG_REPEATS and _repeats(report, first, _Format()))
        for report in reports
        if report.match.status not in _CALLED_OFF and not report.match.playoff
    )


def _all_met(pairings: Pairings, guests: frozenset[str]) -> date:
    days = [reports[0].day for pairing, reports in pairings.items() if guests.isdisjoint(pairing)]
    clubs = len(set(chain.from_iterable(pairings)) - guests)
    return max(days) if days and len(days) >= _ALL_BUT_A_FEW * clubs * (clubs - 1) else date.max


def _split(reports: list[Report], shape: _Format) -> list[list[Report]]:
    meetings = [[reports[0]]]
    for report in reports[1:]:
        if report.match.day is None:
            same = next((meeting for meeting in meetings if _fits_undated(report, meeting, shape)), None)
        else:
            # A source that lists both days knows best whether they are two matches, so it speaks for the day.
            that_day = (other for other in reports if other.day == report.day)
            same = meetings[-1] if all(_continues(each, meetings[-1], shape) for each in that_day) else None
        if same:
            same.append(report)
        else:
            meetings.append([report])
    return meetings


def _fits_undated(report: Report, meeting: list[Report], shape: _Format) -> bool:
    """Without dates, a file shows a second meeting by its score, or where one is due by its row alone."""
    match, own = report.match, [other.match for other in meeting if other.voice == report.voice]
    if shape.repeats and any(not (match.round and match.round == other.round) for other in own):
        return False
    return not match.decided or all(_scores(other) == _scores(match) for other in own if other.decided)


def _scores(match: Match) -> tuple[Score | None, ...]:
    return match.score, match.extra_time, match.shootout


def _repeats(report: Report, earlier: Report, shape: _Format) -> bool:
    """A table's row again under another date: with its round and score, or its score where none is due."""
    match, other, gap = report.match, earlier.match, report.day - earlier.day
    in_table = report.day <= shape.table_until and not read_round(match.round).knockout
    if len({match.score, other.score} - {None}) > 1 or match.playoff or other.playoff:
        return False
    if shape.knockout and not in_table:
        return False
    if match.round and other.round:
        same_round = match.round == other.round and not read_round(match.round).knockout
        return same_round and (gap <= _LONGEST_MOVE or not shape.repeats)
    none_due = (in_table and gap <= _MOVE_AMONG_REPEATS) or not (shape.repeats or report.day > shape.all_met)
    return match.decided and other.decided and none_due


def _continues(report: Report, meeting: list[Report], shape: _Format) -> bool:
    """Whether a report, dated no earlier than those of the meeting, is of the same match."""
    gap, match = report.day - meeting[-1].day, report.match
    if match.tournament and any(other.voice == report.voice for other in meeting):
        return False  # nations often meet again within days, and their list has each match once
    if not gap:
        return True
    if any(_repeats(report, other, shape) for other in meeting):
        return True
    if shape.repeats and gap > _MOVE_AMONG_REPEATS and meeting[-1].match.score:
        return False
    own = [other.match for other in meeting if other.voice == report.voice]
    if match.source_id and any(other.source_id == match.source_id for other in own):
        return True
    if shape.repeats and own and report.voice.provider == "own" and own[-1].status not in _CALLED_OFF:
        return False
    prices = {each.odds for each in (match, *own) if each.decided and each.odds}
    if shape.repeats and gap.days > 1 and len(prices) > 1:
        return False  # a play-off may repeat the last round's pairing and its score, but not its prices
    another_score = match.decided and any(other.decided and other.score != match.score for other in own)
    if gap <= _SAME_WEEKEND and not (shape.knockout and own):
        return not another_score or (gap.days == 1 and report.voice.provider != "own")
    if match.playoff and not any(other.match.playoff for other in meeting):
        return False
    if not any(other.match.decided for other in meeting):
        return not (shape.repeats and own and own[-1].status not in _CALLED_OFF)
    if report.day > shape.all_met or another_score:
        return False
    if shape.knockout:  # the same score from another feed is the same tie, whatever its date
        return not own and (gap <= _LONGEST_MOVE or match.score == meeting[-1].match.score)
    return shape.once or (not own and gap <= (_MOVE_AMONG_REPEATS if shape.repeats else _LONGEST_MOVE))
