"""How each match in a table ended, from its goals and from the words beside them."""

import re

from pitchcast.domain.match import Score, Status
from pitchcast.sources import scores, values
from pitchcast.sources.scores import FORFEIT, OFF_THE_PITCH, Remark, Result, Side, read_remark
from pitchcast.sources.tables.table import MEANT, TextTable

_CLUBS = ("home", "away")
_GOALS = ("home_goals", "away_goals")
_WITH_KICKS = re.compile(r"\d+ ?\(\d+\)|\(\d+\) ?\d+")


def read_results(table: TextTable) -> list[Result]:
    if table.columns.keys().isdisjoint(_GOALS):
        results = table.read(scores.from_notation, "score", *_CLUBS)
    else:
        table.require(*_GOALS)
        results = table.read(_from_goals, *_GOALS, "score")
    extra_times = table.read(_extra_time, "extra_time", "home_extra_time", "away_extra_time", optional=True)
    kicks = table.read(scores.pair, "home_penalties", "away_penalties", optional=True)
    readers = {"penalties": _penalties, "winner": _winner, "notes": _note}
    readers |= {"played": _status, "status": _status, MEANT: _status}
    remarks = {
        column: table.read(read, column, *_CLUBS, optional=True)
        for column, read in readers.items()
        if column in table.columns
    }
    if "notes" in remarks:  # "Postponed" is often left when a match has been played, but 0-0 may be a filler
        noted = zip(remarks["notes"], results, strict=True)
        remarks["notes"] = [
            Remark() if any(r.score or ()) and n.status is Status.POSTPONED else n for n, r in noted
        ]
    ended = []
    for line, given, extra_time, shootout, *said in zip(
        table.rows, results, extra_times, kicks, *remarks.values(), strict=True
    ):
        result = _with_remarks(given, extra_time, shootout, said) if extra_time or shootout or said else given
        stated = next((remark.status for remark in reversed(said) if remark.status), None)
        filler = given.score == (0, 0) and stated is Status.SCHEDULED
        if not (result.score or filler) and (given.score or stated is Status.FINISHED):
            has = "has a score, which is not counted" if given.score else "has no score"
            table.warn(line, f"this match is marked {stated} but {has}")
        ended.append(result)
    return ended


def _with_remarks(
    result: Result, extra_time: Score | bool, shootout: Score | None, remarks: list[Remark]
) -> Result:
    if isinstance(extra_time, Score) and result.score:
        result = scores.settle(result.status, result.score, extra_time, shootout or result.shootout)
    elif extra_time is True or shootout:
        result = scores.amended(result, Remark(extra_time=extra_time is True, shootout=shootout))
    winner: Side = next((remark.winner for remark in remarks if remark.winner), "")
    for remark in remarks:
        # A walkover is often marked as finished too.
        outdated = remark.status is Status.FINISHED and result.status is not Status.SCHEDULED
        result = scores.amended(
            result, remark._replace(status=None if outdated else remark.status, winner=winner)
        )
    return result


def _from_goals(home: str, away: str, beside: str) -> Result:
    """A match that was not played may have P and P, or a word, in place of its goals or beside them."""
    if _WITH_KICKS.fullmatch(home) and _WITH_KICKS.fullmatch(away):
        return scores.from_notation(f"{home}-{away}")
    words = home if len(home) > 1 and away == home else f"{home} {away}"
    if not re.search(r"\d", words) and (remark := read_remark(words if words.strip() else beside)).status:
        return scores.amended(Result(), remark)
    if not words.strip() and re.match(scores.NOTATION, beside):
        return scores.from_notation(beside)
    return scores.settle(None, scores.pair(home.rstrip("*†"), away.rstrip("*†")))


def _extra_time(both: str, home: str, away: str) -> Score | bool:
    """Reads the score after extra time, or only whether there was extra time."""
    if re.search(r"\d\D+\d", both) and not values.measure(both):
        result = scores.from_notation(both)
        return result.extra_time or result.score or False
    return scores.pair(home, away) or values.simplify(both) in ("aet", "et") or values.flag(both)


def _penalties(text: str, home: str, away: str) -> Remark:
    if values.is_nothing(text) or values.CELLS.get(values.simplify(text)) in ("yes", "no"):
        return Remark()
    if not any(remark := read_remark(re.sub(r"(\d ?[-–:] ?\d+)", r"\1 pens", text), home, away)):
        raise ValueError(f"{values.quoted(text)} is not the score of a shoot-out, such as 4-2")
    return remark._replace(status=None)


def _winner(text: str, home: str, away: str) -> Remark:
    remark = read_remark(text, home, away)
    if not (remark.winner or values.is_nothing(text) or values.simplify(text) in ("d", "x", "draw", "tie")):
        raise ValueError(f"the winner, {values.quoted(text)}, is neither club")
    return remark


def _note(text: str, home: str, away: str) -> Remark:
    remark = read_remark(text, home, away)
    only_a_name = values.simplify(text) in map(values.simplify, (home, away, "home", "away", "h", "a"))
    status = remark.status if remark.status in OFF_THE_PITCH else None
    if not status and (word := FORFEIT.search(text)) and word[0].casefold() != "conceded":
        raise ValueError(f"{values.quoted(text)} may be a forfeit, but does not say plainly whose")
    return Remark() if only_a_name else remark._replace(status=status)


def _status(text: str, home: str, away: str) -> Remark:
    if played := {"yes": "finished", "no": "scheduled"}.get(values.CELLS.get(values.simplify(text), "")):
        return Remark(Status(played))
    if not any(remark := read_remark(text, home, away)) and not values.is_nothing(text):
        raise ValueError(f"{values.quoted(text)} is not a status")
    return remark
