"""Reads the name that a source gives a round. Only the readers and the record may call on this."""

import re
from functools import lru_cache
from typing import NamedTuple

from pitchcast.domain.match import Match
from pitchcast.domain.rounds import GROUP_STAGE, PLAY_OFF_ROUND, THIRD_PLACE, TITLE_BY_SIZE, numbered_round

ROUND_WORD = r"(?:round|match ?day|match ?week|game ?week|week|runde|spieltag|omgång|jornada|regular season)"
_WORDS_BY_SIZE = {
    128: r"(round of|last) 128",
    64: r"(round of|last) 64",
    32: r"(round of|last) 32|sechzehntelfinale",
    16: r"(round of|last) 16|achtelfinale|åttedelsfinaler?|1 8( finals?)?",
    8: r"quarter ?finals?|viertelfinale|kvartfinale[rn]?|1 4( finals?)?",
    4: r"semi ?final[se]?[rn]?|halbfinale|1 2( finals?)?",
    2: r"finale?n?$",
}
TITLES = {TITLE_BY_SIZE[clubs]: words for clubs, words in _WORDS_BY_SIZE.items()} | {
    THIRD_PLACE: r"(match for )?(third|3rd) place( play ?off| final| match)?|bronze ?(final|match)e?n?",
    "Preliminary round": r"preliminary round",
    GROUP_STAGE: r"group stage",
    "League phase": r"league (stage|phase)",
    PLAY_OFF_ROUND: r"play ?off round",
    "Play-offs": r"play ?offs",
}
_LEG = re.compile(r"\b(?:(?:first|second|1st|2nd) leg|leg [12]|replays?|hinspiele?|rückspiele?)\b")
_GROUP = re.compile(r"(?:group|grupp\w*) (\w\w?)")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


class RoundName(NamedTuple):
    number: int | None  # 12 for `Matchday 12`, `12. Spieltag` and a bare `12`
    title: str  # pitchcast's own words for the whole name, one of TITLES; empty when it has none
    clubs: int | None  # in a round that is named after its size
    play_off: bool
    knockout: bool
    matchday: bool  # a round of a table, or a leg of a play-off
    group_phase: bool  # the groups or the league phase of a cup
    group: str  # `Group A` for `Gruppe A`
    round_number: int  # also where a stage comes first, as in `Championship, Matchday 3`; else 0
    shown: str  # the name in pitchcast's words, or as it was if there are none for it

    @property
    def in_bracket(self) -> str:
        """This is the name in a knockout for a title, where `Semi-final 2` is one of the semi-finals."""
        if self.clubs and self.shown != THIRD_PLACE:
            return TITLE_BY_SIZE[self.clubs]
        return PLAY_OFF_ROUND if self.play_off and self.shown != THIRD_PLACE else self.shown


@lru_cache(maxsize=4096)
def read_round(name: str) -> RoundName:
    words, last_part = _words(name), _words(name.rpartition(", ")[2])

    def says(pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", words))

    clubs = next((size for size, pattern in _WORDS_BY_SIZE.items() if says(pattern)), None)
    play_off, matchday = says("play ?offs?"), says("matchday|spieltag")
    knockout = bool(clubs) or play_off or "final" in words or says(TITLES[THIRD_PLACE])
    group_phase = not knockout and says(r"^(group|grupp\w*|league (stage|phase|matchday)|league$|ligaphase)")
    # The name may begin with its stage, or end with its leg.
    forms = [" ".join(_LEG.sub("", each).split()) for each in (words, last_part)]
    number = next(filter(None, map(_number, forms)), 0)
    title = numbered_round(number) if number else next(filter(None, map(_title, forms)), "")
    group = _GROUP.fullmatch(words)
    return RoundName(
        number=_number(words),
        title=_title(words),
        clubs=clubs,
        play_off=play_off,
        knockout=knockout and not matchday,
        matchday=matchday,
        group_phase=group_phase,
        group=f"Group {group[1].upper()}" if group else "",
        round_number=number,
        shown=title or (GROUP_STAGE if group_phase else name.removesuffix(" Replays")),
    )


def is_named_knockout(match: Match) -> bool:
    """Says whether a source puts a match in a knockout. A split's "play-off" is none, as it has matchdays."""
    name = read_round(match.round)
    return match.playoff or name.knockout or (read_round(match.stage).knockout and not name.matchday)


def mentions_a_round(text: str) -> bool:
    name = read_round(text)
    return name.knockout or bool(re.search(rf"\b{ROUND_WORD}\b", text, re.IGNORECASE))


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", name.casefold()))


def _title(words: str) -> str:
    return next((title for title, pattern in TITLES.items() if re.fullmatch(pattern, words)), "")


def _number(words: str) -> int | None:
    if found := re.fullmatch(
        rf"(?:(?:{ROUND_WORD}|r) ?)?(\d{{1,3}})(?:st|nd|rd|th)?(?: {ROUND_WORD})?", words
    ):
        return int(found[1])
    return next((number for number, word in enumerate(_ORDINALS, 1) if words == f"{word} round"), None)
