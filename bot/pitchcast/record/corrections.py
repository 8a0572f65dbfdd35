"""Applies the operator's corrections to the record, and lists what is left for the operator to settle."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, time, timedelta

from pitchcast.config.presets.catalog import load_division
from pitchcast.domain.competition import Correction, Withdrawal
from pitchcast.domain.errors import InputError
from pitchcast.domain.match import Match, Score, Status, clubs_of
from pitchcast.domain.record import Record
from pitchcast.domain.text import look_up, nearest
from pitchcast.record.matching.undated import is_cell
from pitchcast.record.matching.versions import nearest_meeting

_NEAR = timedelta(days=7)
_MOST_QUESTIONS = 10


def apply_corrections(record: Record) -> tuple[Record, list[Match]]:
    """Returns the record and its corrected matches. A correction that fits no match only gives a notice."""
    matches, corrected, notices = list(record.matches), [], list(record.disagreements)
    for correction in record.competition.corrections:
        try:
            place = _find_match(correction, record)
            matches[place] = _corrected(matches[place], correction)
            corrected.append(matches[place])
        except InputError as cause:
            notices.append(
                f"The correction for {correction.home} v {correction.away} on {correction.date} "
                f"is not in use: {cause}"
            )
    return replace(record, matches=tuple(matches), disagreements=tuple(notices)), corrected


def _find_match(correction: Correction, record: Record) -> int:
    matches = record.matches
    for place, match in enumerate(matches if correction.match else ()):
        if match.key == correction.match:
            return place
    pairing = record.find_club(correction.home), record.find_club(correction.away)
    if not (nearest_found := nearest_meeting(matches, pairing, correction.date)):
        raise InputError("there is no such match. Check which club was at home.")
    gap, place = nearest_found
    if gap > _NEAR:
        raise InputError(f"the nearest such match is on {matches[place].day}.")
    return place


def _corrected(match: Match, correction: Correction) -> Match:
    if correction.status == "double_forfeit":
        return match.as_fixture()._replace(status=Status.AWARDED, score=Score(0, 0), winner="neither")
    status = Status(correction.status or ("awarded" if match.status is Status.AWARDED else "finished"))
    if status not in (Status.FINISHED, Status.AWARDED):
        return match.as_fixture()._replace(status=status)
    score = correction.score or match.score
    if score is None:
        raise InputError("no source has a score for that match, so give `score` too.")
    if score.outcome != 1 or status is Status.AWARDED:
        match = match._replace(extra_time=None, shootout=None, winner="")
    if correction.extra_time or correction.shootout:
        match = match._replace(extra_time=correction.extra_time, shootout=correction.shootout, winner="")
    if is_cell(match) and not match.day:  # a grid of results has no dates, so the correction gives one
        latest = datetime.combine(correction.date, time.min, UTC)
        match = match._replace(day=correction.date, played_between=(latest - _NEAR, latest))
    return match._replace(status=status, score=score)


def open_questions(record: Record) -> Iterator[str]:
    """Asks about walkovers and shoot-outs that nobody has won, and rulings on clubs of another season."""
    walkovers = [match for match in record.matches if match.status is Status.AWARDED and not match.score]
    for match in walkovers[-_MOST_QUESTIONS:]:
        yield (
            f"{match.home} v {match.away} was a walkover ({match.day or 'no date'}). Who won it? "
            "Write H-W or A-W as its score, or add a correction. Until then it gives no points."
        )
    competition, book = record.competition, record.competition.rules
    latest = [match for match in record.matches if match.season == record.matches[-1].season]
    if latest and book.for_season(latest[0].season).points.shootout:
        level = (m for m in latest if m.played and m.score and m.score.outcome == 1 and not m.playoff)
        for match in [m for m in level if not (m.shootout or m.winner)][-_MOST_QUESTIONS:]:
            yield (
                f"{match.home} v {match.away} was a draw ({match.day or 'no date'}). Who won the shoot-out? "
                "Write its score like 1-1 (4-3 pens). Until then neither club has the extra point."
            )
    of_preset = load_division(competition.division).rules.deductions if competition.division else ()
    every_season = (book, *book.until.values(), *book.seasons.values())
    deductions = (each for rules in every_season for each in rules.deductions if each not in of_preset)
    for ruling in (*deductions, *competition.withdrawals):
        seasons = set(filter(ruling.counts_in, {match.season for match in record.matches}))
        clubs = clubs_of(match for match in record.matches if match.season in seasons and not match.playoff)
        # The rows of a club that is struck out may well be deleted, and the league then short of a club.
        short = isinstance(ruling, Withdrawal) and len(clubs) < (book.clubs or 0)
        if clubs and not short and look_up(ruling.club, record.spellings) not in clubs:
            yield (
                f"The {type(ruling).__name__.lower()} of {ruling.date} is not in use: there is no club "
                f"{ruling.club!r} in {max(seasons)}. {nearest(ruling.club, clubs)} "
                "If it is for another season, give `season`."
            )
