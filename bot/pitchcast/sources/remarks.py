"""What a few words say about a match: `Match Cancelled`, `H-W`, `Brindle won 4-2 on penalties`."""

import re
from typing import Literal, NamedTuple

from pitchcast.domain.match import Score, Status
from pitchcast.domain.text import words
from pitchcast.sources.values import meanings, plain, simplify, vocabulary

Side = Literal["", "home", "away", "neither"]  # neither wins a double forfeit

STATUSES = {word: Status(status) for word, status in meanings("statuses").items()}
OFF_THE_PITCH = (Status.POSTPONED, Status.ABANDONED, Status.CANCELLED, Status.AWARDED)

_WALKOVER = re.compile(r"\b(?:([ha]) ?-? ?w(?:/?o)?|w[/.-]?o|walk[ -]?over)\b", re.IGNORECASE)
_SIGNS = {"+-": "H-W", "-+": "A-W"}
_OPENING = re.compile(r"(?:(?:the|match|game|fixture|tie|was|is) )*([^\W\d]{3,})\b(?! from)", re.IGNORECASE)
FORFEIT = re.compile(rf"\b(?:{'|'.join(vocabulary('cells')['forfeit'])})\b", re.IGNORECASE)
_PAIR = r"(\d\d?) ?[-–:] ?(\d\d?)"
_KICKS = r"(?:pens?|penalt(?:y|ies)|pso|shoot-?out)\b"
_SHOOTOUT = re.compile(rf"{_PAIR} ?(?:on |in a |after )?{_KICKS}|\b{_KICKS}\W*{_PAIR}", re.IGNORECASE)
_EXTRA_TIME = re.compile(r"\ba\.?e\.?t\b|(?:after|following|required) extra.time|extra.time required", re.I)
_FILLER = {"walkover", "forfeit", "awarded", "awd", "match", "game", "tie", "win", "wins", "won", "winner"}
_FILLER |= {"to", "for", "by", "on", "after", "aet", "pen", "pens", "penalties"}
_SIDE_WORDS = {
    side: {*words(" ".join(names)), "team", "teams", "side", "sides", "clubs"}
    for side, names in vocabulary("sides").items()
}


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
    return Remark(status, winner, bool(_EXTRA_TIME.search(text)), shootout)


def _winner_in(text: str, home: str, away: str) -> Side:
    """Finds the winner, if the words name a side and say only that it won or gave up."""
    said = words(re.split(r"(?<= won) ", re.sub(_PAIR, " ", text))[0])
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
