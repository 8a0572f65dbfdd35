"""How a match ended: its three scores, which must agree, their notation, and words such as `H-W`."""

import re
from typing import Literal, NamedTuple

from pitchcast.domain.match import Score, Status
from pitchcast.domain.text import words
from pitchcast.sources.values import goals, is_nothing, label, meanings, plain, quoted, simplify, vocabulary

Side = Literal["", "home", "away", "neither"]  # neither wins a double forfeit

STATUSES = {word: Status(status) for word, status in meanings("statuses").items()}
OFF_THE_PITCH = (Status.POSTPONED, Status.ABANDONED, Status.CANCELLED, Status.AWARDED)

_WALKOVER = re.compile(r"\b(?:([ha]) ?-? ?w(?:/?o)?|w[/.-]?o|walk[ -]?over)\b", re.IGNORECASE)
_SIGNS = {"+-": "H-W", "-+": "A-W"}
_OPENING = re.compile(r"(?:(?:the|match|game|fixture|tie|was|is) )*([^\W\d]{3,})\b(?! from)", re.IGNORECASE)
FORFEIT = re.compile(rf"\b(?:{'|'.join(vocabulary('cells')['forfeit'])})\b", re.IGNORECASE)
_SCORE = r"(\d\d?) ?[-–:] ?(\d\d?)"
_KICKS = r"(?:pens?|penalt(?:y|ies)|pso|shoot-?out)\b"
_SHOOTOUT = re.compile(rf"{_SCORE} ?(?:on |in a |after )?{_KICKS}|\b{_KICKS}\W*{_SCORE}", re.IGNORECASE)
_SAYS_AET = re.compile(r"\ba\.?e\.?t\b|(?:after|following|required) extra.time|extra.time required", re.I)
_FILLER = {"walkover", "forfeit", "awarded", "awd", "match", "game", "tie", "win", "wins", "won", "winner"}
_FILLER |= {"to", "for", "by", "on", "after", "aet", "pen", "pens", "penalties"}
_SIDE_WORDS = {
    side: {*words(" ".join(names)), "team", "teams", "side", "sides", "clubs"}
    for side, names in vocabulary("sides").items()
}

_WALKOVERS = {"home": Score(3, 0), "away": Score(0, 3), "neither": Score(0, 0)}
_PAIR = r"\d+ ?[-‐‑–—−:] ?\d+"
_PENALTIES = r"(?:pen(?:s|alties)?|pso|p|i\.? ?E|n\.? ?E)\b\.?"
_EXTRA_TIME = r"(?:a\.?e\.?t|e\.?t|e\.?e\.?o|n\.? ?V)\b\.?"
NOTATION = (
    rf"(?:(?P<shootout_first>{_PAIR}) *{_PENALTIES},? +)?"
    rf"(?:(?P<final>{_PAIR})(?P<extra_time> *\(?{_EXTRA_TIME}\)?)?|(?(shootout_first)(?=\(\d)|(?!)))"
    rf"(?: *\( *(?:HT:? *{_PAIR}|(?P<bracket>{_PAIR}))(?: *, *(?:{_PAIR})?)? *\))?"
    rf"(?:,? *\(?(?P<shootout_last>{_PAIR} *(?:on )?{_PENALTIES}|{_PENALTIES} *{_PAIR})\)?)?"
)
_NOTATION = re.compile(NOTATION, re.IGNORECASE)
# How people stop a spreadsheet from making a date of 2-1; footnotes; the score over two legs.
_NO_PART = re.compile(
    rf"""^(?:'|="?)|"$|\[\d+\]|[*†]| [(\[]?(?:agg\w*\W*{_PAIR}|{_PAIR} (?:on )?agg\w*\.?)[)\]]?""",
    re.IGNORECASE,
)
_SHOOTOUT_AROUND = re.compile(
    r"(?:\((\d+)\) ?(\d+)|(\d+) ?\((\d+)\)) ?[-–:] ?(?:(\d+) ?\((\d+)\)|\((\d+)\) ?(\d+))"
)
_GOALS, _VERSUS = r"1?\d ?[-–:] ?1?\d", r" (?:[-–—]|vs?\.?) "
_PAIRINGS = (
    rf"(?P<home>(?:(?!{_VERSUS}).)+?) \(?(?P<score>{_GOALS})\)? (?P<away>.+)",
    rf"(?P<home>.+?){_VERSUS}(?!\d+$)(?P<away>.+?)(?:,? (?:[-–—|·] |[(\[])?(?P<score>{_GOALS})[)\]]?)?",
)
_KICKOFF = re.compile(r"(?:1\d|2[0-3]):[0-5][05]|0?[7-9]:(?:15|30|45)")
_MADE_A_DATE = re.compile(r"\d+([-/.:])\d+\1\d+.*|\d+[-. ]+[^\W\d]{3}\.?|[^\W\d]{3}[-. ]+\d+|\d{5}")


class Remark(NamedTuple):
    status: Status | None = None
    winner: Side = ""
    extra_time: bool = False
    shootout: Score | None = None


def read_remark(text: str, home: str = "", away: str = "") -> Remark:
    """Gives an empty Remark if the words say nothing that is understood."""
    text = plain(text[:200]).strip(" ,;.()[]")
    if not text:
        return Remark()
    text = _SIGNS.get(re.sub("[ :/]", "", text), text)
    status = STATUSES.get(simplify(text))
    # A club's name may hold anything, such as WO.
    said = text if text in (home, away) else FORFEIT.sub("forfeit", _WALKOVER.sub(r"\1 walkover", text))
    winner, kicks = _winner_in(said, home, away), _SHOOTOUT.search(text)
    if "walkover" in said or said == "forfeit" or (winner and "forfeit" in said):
        status = Status.AWARDED
    # Only the opening word counts, for `Replay of the abandoned match` is about another one.
    elif not status and (opening := _OPENING.match(text)) and "stand" not in text.casefold():
        opens_with = STATUSES.get(simplify(opening[1])) if opening[1].casefold() != "conceded" else None
        status = opens_with if opens_with in OFF_THE_PITCH else None
    shootout = Score(*map(int, filter(None, kicks.groups()))) if kicks else None
    return Remark(status, winner, bool(_SAYS_AET.search(text)), shootout)


def _winner_in(text: str, home: str, away: str) -> Side:
    """Finds the winner, if the words name a side and say only that it won or gave up."""
    said = words(re.split(r"(?<= won) ", re.sub(_SCORE, " ", text))[0])
    named, clubs = set(said) - _FILLER, [set(words(club)) - _FILLER for club in (home, away)]
    gave_up = "forfeit" in said and not re.search(r"\b(?:by forfeit|to|wins?)\b", " ".join(said))
    for fits in (
        [named == club for club in clubs],
        [named <= _SIDE_WORDS[side] for side in ("home", "away", "neither")],
        [named <= club for club in clubs],
    ):
        if named and sum(fits) == 1:
            if any(fits[2:]):
                return "neither" if gave_up or "walkover" in said else ""
            return "home" if fits[0] != gave_up else "away"
    return ""


class Result(NamedTuple):
    """These are the fields of a Match that say how it ended."""

    status: Status = Status.SCHEDULED
    score: Score | None = None
    extra_time: Score | None = None
    shootout: Score | None = None
    winner: Side = ""


def pair(home: object, away: object) -> Score | None:
    """Reads both sides' goals, or gives None if neither side has any."""
    home_goals, away_goals = goals(str(home)), goals(str(away))
    if home_goals is None and away_goals is None:
        return None
    if home_goals is None or away_goals is None:
        raise ValueError("only one side's goals are given")
    return Score(home_goals, away_goals)


def leader(score: Score | None) -> Side:
    return "" if score is None or score.outcome == 1 else "home" if score.outcome == 0 else "away"


def follows(later: Score, earlier: Score) -> bool:
    return later.home >= earlier.home and later.away >= earlier.away


def less(total: Score | None, part: Score | None) -> Score | None:
    if total and part and follows(total, part):
        return Score(total.home - part.home, total.away - part.away)
    return None


def settle(
    status: Status | None,
    score: Score | None,
    extra_time: Score | None = None,
    shootout: Score | None = None,
    winner: Side = "",
) -> Result:
    """Only a finished or awarded match has a score, and only a score makes a match finished."""
    if status not in (None, Status.FINISHED, Status.AWARDED):
        return Result(status or Status.SCHEDULED)
    if status is Status.AWARDED and winner and leader(score) != winner:
        return Result(status, _WALKOVERS[winner], winner=winner if winner == "neither" else "")
    if score is None and extra_time is not None:
        # The match was level after 90 minutes, at the loser's final tally or below it.
        score = Score(min(extra_time), min(extra_time))
    if score is None:
        return Result(Status.AWARDED if status is Status.AWARDED else Status.SCHEDULED)
    shootout = shootout if leader(shootout) else None
    if extra_time and not follows(extra_time, score):
        # Either the goals of the extra half hour alone, or zeros where there was no extra time.
        added = Score(score.home + extra_time.home, score.away + extra_time.away)
        extra_time = added if any(extra_time) or shootout else None
    return Result(status or Status.FINISHED, score, extra_time, shootout, "" if shootout else winner)


def amended(result: Result, remark: Remark) -> Result:
    """Adds to a result what the words beside it say."""
    status = remark.status or (None if result.status is Status.SCHEDULED else result.status)
    score, extra_time = result.score, result.extra_time
    if remark.extra_time and not extra_time:
        score, extra_time = None, score
    shootout, winner = result.shootout or remark.shootout, remark.winner or result.winner
    if shootout and winner and leader(shootout) != winner:  # people put the winner's goals first
        shootout = Score(shootout.away, shootout.home)
    if winner == leader(extra_time or score):
        winner = ""
    return settle(status, score, extra_time, shootout, winner)


def from_notation(text: str, home: str = "", away: str = "") -> Result:
    """Reads '2-1', '3-2 a.e.t. (2-2, 1-0)', '4-2 pen. (1-1)', '1-1 (4-3 pens)', '3-0 w/o' and 'H-W'."""
    text = _NO_PART.sub("", label(text)).strip()
    if is_nothing(text) or text.casefold() in ("v", "vs", "v.", "vs.", "-:-", "- -", "--", "- : -"):
        return Result()
    if _KICKOFF.fullmatch(text):
        raise ValueError(
            f"{text!r} may be a kick-off time; leave a fixture's score empty, or write it like 2-1"
        )
    if around := _SHOOTOUT_AROUND.fullmatch(text):
        score = pair(around[2] or around[3], around[5] or around[8])
        return settle(None, score, None, pair(around[1] or around[4], around[6] or around[7]))
    found = _NOTATION.match(text)
    rest = text[found.end() :] if found else text
    remark = read_remark(rest, home, away)
    understood = (not rest or any(remark)) if found else remark.status
    if understood and not (found and re.fullmatch(rf"\W*(?:on )?{_PENALTIES}\W*", rest, re.IGNORECASE)):
        return amended(_result(found) if found else Result(), remark)
    if _MADE_A_DATE.fullmatch(text):
        raise ValueError(
            f"{quoted(text)} is not a score. A spreadsheet makes a date or a time of one: "
            "format the column as text, or give home_goals and away_goals a column each"
        )
    raise ValueError(f"{quoted(text)} is not a score; write it like 2-1")


def pairing_in(title: str) -> re.Match[str] | None:
    """Finds `home`, `away` and any `score` in a title such as 'Ash 2-1 Bor' or 'Ash v Bor (2:1)'."""
    return next(filter(None, (re.fullmatch(form, title, re.IGNORECASE) for form in _PAIRINGS)), None)


def _result(found: re.Match[str]) -> Result:
    final, bracket = _score(found["final"]), _score(found["bracket"])
    shootout = _score(found["shootout_first"] or found["shootout_last"])
    if final and bracket and not follows(final, bracket):  # no earlier score, as in 1-1 (4-3)
        bracket, shootout = None, shootout or (None if leader(final) else bracket)
    if not found["extra_time"]:
        return settle(None, final or bracket, None, shootout)
    return settle(None, bracket, final, shootout)


def _score(text: str | None) -> Score | None:
    return pair(*re.findall(r"\d+", text)) if text else None
