"""Measures how alike the names of two clubs are, word by word, and finds a club under another spelling."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from pitchcast.domain.record import Club
from pitchcast.domain.text import fold, plain_letters

# Words such as FC and IL give a club's legal form, which one source writes and another leaves out.
_FORM = re.compile(
    r"[a-z]?(fc|fk|cf|sc|sk|sv|nk)|a[cs]|[bi][fk]|[cus]d|[kr]?c[ads]|ff|il|jk|k[fsv]|r?c|ss|us|vf[blr]|pae|spvgg"
    r"|club|clube|calcio|football|fotball|futebol"
)
_PARTICLES = frozenset({"and", "da", "de", "del", "di", "la", "of", "the"})
_ABBREVIATIONS = {"utd": "united", "atl": "atletico", "ath": "athletic", "dep": "deportivo", "st": "saint"}
_OTHER_TEAM = re.compile(r"[a-z1-9]|i+|u\d\d|reserves?|res|youth|academy|women|ladies|kvinner|frauen|jong")
_TRANSLITERATIONS = {"ph": "f", "oe": "o", "ue": "u", "aa": "a", "ae": "a", "y": "i", "k": "c", "w": "v"}
_TYPO_RATIO = 0.84


class _NameParts(NamedTuple):
    words: tuple[str, ...]  # an abbreviation keeps its full stop
    forms: frozenset[str]
    numbers: frozenset[str]  # such as the year it was founded
    team: frozenset[str]  # which of the club's teams: B, II, U21, Women


@lru_cache(maxsize=16384)
def _parts(name: str) -> _NameParts:
    text = re.sub(r"\b(\w)\.(\w)\b\.?", r"\1\2", plain_letters(name).replace("'", ""))
    tokens = re.findall(r"[^\W_]+\.?", text)
    words, forms, numbers, team = [], set(), set(), set()
    for place, token in enumerate(tokens):
        bare = token.rstrip(".")
        if _OTHER_TEAM.fullmatch(bare) and (len(bare) > 1 or place == len(tokens) - 1):
            team.add(bare)
        elif bare.isdigit():
            numbers.add(bare)
        elif _FORM.fullmatch(bare) and (place or bare != "afc"):  # AFC Liverpool is not Liverpool
            forms.add({"fk": "fc", "cf": "fc"}.get(bare, bare))
        elif bare not in _PARTICLES and len(token) > 1:
            words.append(_as_it_sounds(_ABBREVIATIONS.get(bare, token)))
    return _NameParts(tuple(words), frozenset(forms), frozenset(numbers), frozenset(team))


def _as_it_sounds(word: str) -> str:
    for letters, plain in _TRANSLITERATIONS.items():
        word = word.replace(letters, plain)
    return word.removesuffix("s")


def _same_word(one: str, other: str) -> bool:
    return one == other or any(
        a[-1:] == "." and b.startswith(a[:-1]) for a, b in ((one, other), (other, one))
    )


def _differ(ones: Collection[str], others: Collection[str]) -> bool:
    return bool(ones and others) and set(ones).isdisjoint(others)


def _same_words(ones: Collection[str], others: Collection[str]) -> bool:
    """Says whether two clubs share a name but for abbreviations and legal forms, as in Atl. Madrid.

    Forms and numbers that contradict each other keep clubs apart, such as VfB and VfL Oldenburg.
    """
    left, right = [_parts(name) for name in ones], [_parts(name) for name in others]
    return (
        any(len(a.words) == len(b.words) and _begin_alike(a, b) for a in left for b in right)
        and not _differ([form for a in left for form in a.forms], [form for b in right for form in b.forms])
        and not _differ([n for a in left for n in a.numbers], [n for b in right for n in b.numbers])
    )


def _same_first_words(ones: Collection[str], others: Collection[str]) -> bool:
    """Says whether one name begins with the other. Abroad, a town is often added: Hajduk, Hajduk Split."""
    return any(_begin_alike(_parts(one), _parts(other)) for one in ones for other in others)


def _begin_alike(one: _NameParts, other: _NameParts) -> bool:
    return (
        bool(one.words and other.words)
        and one.team == other.team
        and all(map(_same_word, one.words, other.words))
    )


def resemble(first: str, second: str) -> bool:
    """Says whether one name has all the main words of the other, or is a misprint of it."""
    one, other = sorted((_parts(first), _parts(second)), key=lambda name: len(name.words))
    within = bool(one.words) and all(any(_same_word(a, b) for b in other.words) for a in one.words)
    return (within and _same_team(one, other)) or mistyped(first, second)


def mistyped(first: str, second: str) -> bool:
    """Says whether two names differ by only a letter or two, and are not two teams of one club."""
    matcher = SequenceMatcher(None, fold(first), fold(second))
    near = matcher.quick_ratio() >= _TYPO_RATIO and matcher.ratio() >= _TYPO_RATIO
    return near and _same_team(_parts(first), _parts(second))


def _same_team(one: _NameParts, other: _NameParts) -> bool:
    return one.team == other.team and not _differ(one.numbers, other.numbers)


class Likeness(IntEnum):
    NONE = 0
    FIRST_WORDS = 1  # one name begins with the other
    WORDS = 2  # they differ in abbreviations or legal forms
    SAME = 3  # they differ at most in case, accents and punctuation


def likeness(one: Club, other: Club) -> Likeness:
    if one.country and other.country and one.country != other.country:
        return Likeness.NONE
    if not set(map(fold, one.names)).isdisjoint(map(fold, other.names)):
        return Likeness.SAME
    if (one.aliases and other.aliases) or not (one.country or other.country):
        return Likeness.NONE
    if _same_words(one.names, other.names):
        return Likeness.WORDS
    loosely = (one.abroad or other.abroad) and one.country == other.country
    return Likeness.FIRST_WORDS if loosely and _same_first_words(one.names, other.names) else Likeness.NONE


class ClubIndex:
    """Indexes clubs by the words in their names."""

    def __init__(self, clubs: Iterable[Club] = ()) -> None:
        self._clubs: list[Club] = []
        self._places: dict[str, list[int]] = defaultdict(list)
        for club in clubs:
            self.add(club)

    def add(self, club: Club) -> None:
        for word in _index_words(club):
            self._places[word].append(len(self._clubs))
        self._clubs.append(club)

    def find(self, club: Club) -> tuple[Likeness, list[Club]]:
        """Returns the clubs that are most like this one, or none if different clubs are equally like it."""
        places = sorted({place for word in _index_words(club) for place in self._places.get(word, ())})
        near = [(likeness(club, self._clubs[place]), self._clubs[place]) for place in places]
        best = max((level for level, _ in near), default=Likeness.NONE)
        found = [other for level, other in near if level == best]
        choices = {other.country if best is Likeness.SAME else other.id for other in found} - {""}
        return (best, found) if best and len(choices) <= 1 else (Likeness.NONE, [])


def _index_words(club: Club) -> set[str]:
    return {word for name in club.names for word in (fold(name), *_parts(name).words)}
